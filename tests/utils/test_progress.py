from churnfs._utils.progress import make_progress_bar


def test_progress_bar_prints_once_without_terminal(capsys):
    with make_progress_bar(True, 100, "steps", "step") as bar:
        for _ in range(100):
            bar.last_print_t -= 1  # as if each step took a second
            bar.update()
    assert capsys.readouterr().err.count("steps") == 1
