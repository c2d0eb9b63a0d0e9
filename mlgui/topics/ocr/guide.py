"""The help text, search terms and code listings of the photo OCR topic."""

from mlgui.base.messages import msg
from mlgui.contract.topic import TopicHelp

GUIDE = TopicHelp(
    descriptions={
        "pipeline": msg(
            "A window slides over the photo at several sizes, and a classifier scores each place for text. "
            "The finds are joined into regions. Each region is then split into characters, and each "
            "character is classified."
        ),
        "word": msg(
            "A window slides along one word and scores each place as a gap between letters. The pieces "
            "between the cuts are then classified. One decoder cuts first and reads after; the other weighs "
            "up many ways to cut."
        ),
        "synthesis": msg(
            "A character classifier is trained on letters that the computer draws, and tested on letters "
            "cut from generated signs. Each curve adds one more kind of variation. Variation helps when it "
            "is like that in the test set."
        ),
        "ceiling": msg(
            "Each stage of the pipeline in turn is replaced by the right answers, and the whole is scored "
            "again. The rise is the most that work on that stage could gain. Spend your time where it is "
            "largest."
        ),
        "pedestrians": msg(
            "A classifier learns whether a tall window holds a person, and then slides over a new street at "
            "several sizes. Overlapping finds are merged into one box. It is trained on generated figures, "
            "and would not find real people."
        ),
    },
    search_terms={
        "pipeline": (msg("photo OCR"), msg("sliding window"), msg("text detection")),
        "word": (msg("character segmentation"), msg("character recognition")),
        "synthesis": (msg("artificial data synthesis"), msg("data augmentation")),
        "ceiling": (msg("ceiling analysis"),),
        "pedestrians": (msg("pedestrian detection"),),
    },
    code_listings=(
        "ocr.sliding_window:scan_windows",
        "ocr.text_detection:find_regions",
        "ocr.sequence_decoder:decode_greedy",
        "ocr.sequence_decoder:decode_viterbi",
    ),
    octave_line="found(r, c) = h(I(r:r+31, c:c+47)) > threshold;",
    numpy_line="found[r, c] = h(I[r:r + 32, c:c + 48]) > threshold",
)
