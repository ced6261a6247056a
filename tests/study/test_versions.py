from churnfs.study import versions

SOURCE = b"def make_network():\n    return MLPClassifier((32,))\n"


def compute_hash(source, monkeypatch, numpy="2.5"):
    monkeypatch.setattr(versions, "_SOURCES", [source])
    monkeypatch.setattr(versions, "get_library_versions", lambda: {"numpy": numpy})
    return versions.compute_code_hash.__wrapped__()


def test_code_hash_ignores_only_comments_docstrings_and_formatting(monkeypatch):
    documented = (
        b'"""Module."""\n\ndef make_network():\n  "Text."\n  return MLPClassifier( (32,) )  # x'
    )
    original = compute_hash(SOURCE, monkeypatch)
    assert compute_hash(documented, monkeypatch) == original
    assert compute_hash(SOURCE.replace(b"32", b"1"), monkeypatch) != original
    assert compute_hash(SOURCE, monkeypatch, numpy="2.6") != original


def test_code_hash_covers_the_protocols_and_the_kernel():
    for definition in (b"def _make_paper_classifiers", b"def scan_leaves"):
        assert any(definition in source for source in versions._SOURCES)
