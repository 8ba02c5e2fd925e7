#pragma once

#include <cstddef>

namespace pith {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// A file that is one document. Offsets in it fit 32 bits with room to spare.
constexpr std::size_t max_document_bytes = 512 * mebibyte;
/// HTML is lower because its parsed tree is many times its size.
constexpr std::size_t max_html_bytes = 64 * mebibyte;
/// One line, JSON value or CSV row.
constexpr std::size_t max_record_bytes = 256 * mebibyte;
/// The earlier text that xz or Zstandard data may refer back to. Their usual levels need less.
constexpr std::size_t max_compression_window_bytes = 128 * mebibyte;
/// Cells in a CSV row, each of which takes memory though it be empty.
constexpr std::size_t max_columns = 100'000;
/// A CSV column's name, which each row's record repeats.
constexpr std::size_t max_column_name_bytes = 10'000;
/// Of one HTML tag. The parser compares each with all before it.
constexpr std::size_t max_attributes = 1000;
/// Characters of Markdown's inline markup between blank lines. md4c takes up to 60 bytes for each.
constexpr std::size_t max_markdown_marks = 2'000'000;
/// See MarkdownBudget.
constexpr std::size_t max_markdown_steps_a_byte = 100;
/// The XML of a Word, ODT or EPUB file, decompressed. pandoc's heap holds a far smaller one.
constexpr std::size_t max_office_xml_bytes = 128 * mebibyte;
/// pandoc's heap.
constexpr std::size_t max_pandoc_memory_bytes = 2048 * mebibyte;
/// Parts of a mail, and forwarded messages, inside one another.
constexpr int max_mail_nesting = 200;
/// JSON arrays and objects, HTML elements, or Markdown's lists and quotations, inside one another.
constexpr int max_nesting = 1000;

}  // namespace pith
