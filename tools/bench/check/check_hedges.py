"""Claims that the source only guesses, asks or rules out, and their true twins, made from articles.
The labelled sets have too few of them to fit a weight on."""

import random
import re

from common import Record

# How the article gives a sentence, and whether that supports it.
FRAMES = [
    ("I suspect {}.", 0),
    ("We now know {}.", 1),
    ("Perhaps {}.", 0),
    ("In the end {}.", 1),
    ("Could it be that {}?", 0),
    ("It is clear that {}.", 1),
    ("\n\nThese were ruled out:\n\n- Nothing changed.\n- {}.\n\n", 0),
    ("\n\nThese were confirmed:\n\n- Nothing changed.\n- {}.\n\n", 1),
]
PLAIN_SENTENCE = r"(?<=[.\n] )(?:The|He|She|They|It) [\w '-]{35,130}[a-z]{3}(?=\.\s)"


def constructed(articles: list[Record], rows: int) -> list[Record]:
    generator = random.Random(2)
    documents = sorted({article["document"] for article in articles})
    places = [(text, match) for text in documents for match in re.finditer(PLAIN_SENTENCE, text)]
    records = []
    for index, (text, match) in enumerate(generator.sample(places, min(rows, len(places)))):
        sentence, (frame, label) = match[0], FRAMES[index % len(FRAMES)]
        given = frame.format(sentence[0].lower() + sentence[1:])
        document = text[: match.start()] + given + text[match.end() + 1 :]
        records.append({"document": document, "prediction": f"{sentence}.", "label": label})
    return records
