#pragma once

#include <string>
#include <string_view>

namespace pith::document {

/// Rewrites the XML of Word or ODT so that pandoc reads what the page shows. By itself, it drops
/// fields such as dates, text boxes, ODT's sections and the lists in its tables, and it reads
/// hidden text.
std::string simplify_office_xml(std::string_view xml);

}  // namespace pith::document
