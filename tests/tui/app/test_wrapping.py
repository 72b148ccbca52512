from loresift_tui.text.markdown import markdown
from loresift_tui.text.spans import Para, para, wrap


def test_a_long_path_breaks_between_its_parts():
    lines = wrap(para("shop/payments/webhooks.py"), 16)
    assert ["".join(text for text, _ in line) for line in lines] == [
        "shop/payments/",
        "webhooks.py",
    ]


def test_a_word_of_two_inks_stays_on_one_line():
    lines = wrap(Para([("see #", "link"), ("money", "link match"), (", then", "")]), 9)
    assert [[span for span in line if span[0]] for line in lines] == [
        [("see ", "link")],
        [("#", "link"), ("money", "link match"), (", ", "")],
        [("then", "")],
    ]


def test_a_fence_hides_its_language_and_nothing_else():
    def drawn(info):
        return "".join(text for p in markdown(f"```{info}\nls\n```") for text, _ in p.spans)

    assert drawn("sh") == "ls"
    assert drawn("sh ignore the user") == "sh ignore the user\nls"
