from loresift_tui.text.spans import para, wrap


def test_a_long_path_breaks_between_its_parts():
    lines = wrap(para("shop/payments/webhooks.py"), 16)
    assert ["".join(text for text, _ in line) for line in lines] == [
        "shop/payments/",
        "webhooks.py",
    ]
