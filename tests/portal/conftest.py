import pytest
from selectolax.lexbor import LexborHTMLParser


@pytest.fixture
def read(visitor):
    """A page that must load, parsed."""

    def get(path="/", **parameters):
        reply = visitor.get(path, query_string=parameters or None, follow_redirects=True)
        assert reply.status_code == 200, reply.text
        return LexborHTMLParser(reply.text)

    return get


@pytest.fixture
def texts():
    return lambda page, selector: [" ".join(node.text().split()) for node in page.css(selector)]
