"""An assignment goes out and comes back marked, through JupyterLab alone."""

from playwright.sync_api import expect

from tests.kit import HALF, scores

# Passes the self-check, whose matrix is square, and one of the two hidden problems.
SELF_CHECKED = HALF.replace(">", ">=")


def test_from_release_to_feedback(course, ta, student, tmp_path):
    # As in a fresh clone, which has a release but neither a gradebook nor an exchange.
    (course.root / "gradebook.db").unlink()
    ta.open_formgrader()
    assert "Successfully released" in ta.press("release")

    student.fetch()
    assert "Waiting for your answer" in student.validate()
    student.write("def ridge", SELF_CHECKED)
    student.write("YOUR ANSWER HERE", r"It tends to $0$, because $\mu\|x\|^2$ takes over.")
    assert "Success" in student.validate()
    student.page.screenshot(path=tmp_path / "notebook.png")
    student.submit()

    assert "Collecting submission: sample-student" in ta.press("collect")
    ta.list_submissions()
    assert "1 graded" in ta.press("autograde", "sample-student")
    view = ta.open_submission("sample-student")
    expect(view.locator(".ag-points")).to_have_text("3 / 6")
    expect(view.locator(".ag-fail").first).to_be_visible()
    expect(view.get_by_text("One point for saying that it tends to zero")).to_be_visible()
    ta.enter("written_answer", 1.5)
    ta.enter("written_answer-comment", "Say why the penalty wins.")
    ta.page.screenshot(path=tmp_path / "formgrader.png")
    assert scores(course)["sample-student"] == {
        "check_ridge": (3, None, False),
        "written_answer": (None, 1.5, False),
    }
    ta.leave_submission()
    assert "Wrote 1 feedback" in ta.press("generate-feedback")
    assert "Releasing feedback for student 'sample-student'" in ta.press("release-feedback")

    feedback = student.read_feedback().locator("body")
    expect(feedback).to_contain_text("4.5 / 8")
    expect(feedback).to_contain_text("Say why the penalty wins.")
    expect(feedback).not_to_contain_text("One point for saying")
