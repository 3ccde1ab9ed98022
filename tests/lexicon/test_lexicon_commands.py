def test_the_glossary_goes_out_and_comes_back(clir, tmp_path):
    clir("glossary", "add", "端末", "terminal", "--pair", "ja-en", "--note", "=hardware")
    clir("glossary", "add", "Windows", "--keep", "--pair", "en-ja")
    clir("glossary", "export", tmp_path / "terms.csv")
    clir("glossary", "remove", "Terminal", "--pair", "en-ja")
    assert clir("glossary", "list").stdout == "en-ja\tWindows\tWindows\tkeep\t\n"
    clir("glossary", "import", tmp_path / "terms.csv")
    assert clir("glossary", "list").stdout.splitlines()[1:] == ["ja-en\t端末\tterminal\tpreferred\t=hardware"]


def test_a_second_target_in_one_file_is_reported(clir, tmp_path):
    (tmp_path / "terms.tsv").write_text("端末\tterminal\n端末\thandset\n", "utf-8")
    assert "line 2: 端末 already has" in clir("glossary", "import", tmp_path / "terms.tsv", "--pair", "ja-en").stderr


def test_a_dictionary_is_named_after_its_file(clir, tmp_path):
    (tmp_path / "animals.tsv").write_text("ja\ten\n犬\tdog\n犬\thound\n", "utf-8")
    clir("dictionary", "import", tmp_path / "animals.tsv")
    assert clir("dictionary", "list").stdout == "animals\tja-en\t2\n"
    clir("dictionary", "remove", "animals")
    assert "no dictionary named animals" in clir("dictionary", "remove", "animals", check=False).stderr
