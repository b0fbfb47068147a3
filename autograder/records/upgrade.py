"""Takes note of what the marks in a gradebook rest on, where reports of format 1 gave them."""

import json
from pathlib import Path

from nbgrader import api
from sqlalchemy.exc import IntegrityError

from autograder.course.folder import CONFIG_FILE, Course
from autograder.course.master import Master
from autograder.records.basis import Basis, runs
from autograder.records.code import read_code
from autograder.records.entries import submitted_notebooks
from autograder.records.notes import AssignmentNote
from autograder.records.old_stamps import stamps_before_editing
from autograder.records.penalties import PenaltyNote
from autograder.records.questions import counted_masters
from autograder.records.stamps import assignment_of
from autograder.records.subjects import Subjects, subject_of
from autograder.results import Report, load_report


def upgrade(course: Course, book: api.Gradebook, name: str) -> None:
    """Does its work once for each assignment, and changes no file and no mark."""
    if AssignmentNote.read_all(book, name) or not (rows := submitted_notebooks(book, name)):
        return
    notebooks = {notebook.name: notebook for notebook in book.find_assignment(name).notebooks}
    cells = {key: [*each.grade_cells, *each.task_cells] for key, each in notebooks.items()}
    answers = [cell for n in notebooks.values() for cell in (*n.solution_cells, *n.task_cells)]
    note = AssignmentNote(first_cells=[cell.name for cell in answers])
    graded: dict[str, list[tuple[Path, Report]]] = {}
    try:
        for (student, notebook), row in rows.items():
            path = course.report_file(student, name, notebook)
            if (report := load_report(path)) and report.format == 1:
                graded.setdefault(assignment_of(report.stamp), []).append((path, report))
                subjects = {
                    c.name: subject_of(report, c.name, c.max_score, isinstance(c, api.TaskCell))
                    for c in cells[notebook]
                }
                Subjects(subjects).write(book, name, row.id)
                PenaltyNote(written=row.penalty or 0).write(book, name, row.id)
        if graded:
            masters = counted_masters(course, name)
            basis = Basis(course, masters, note)
            note.secret = basis.secret
            for stamp, reports in graded.items():
                if stamp in basis.format_1_stamps:
                    note.old_stamps[stamp] = basis.format_1_stamps[stamp]
                elif _only_harmless_edits(course, masters, basis, reports):
                    note.old_stamps[stamp] = f"{basis.marks}+{basis.wording}"
        note.write(book, name)
        book.db.commit()
    except IntegrityError:  # Another reader has just done the same.
        book.db.rollback()


def _only_harmless_edits(
    course: Course, masters: list[Master], basis: Basis, reports: list[tuple[Path, Report]]
) -> bool:
    """A stamp of format 1 cannot tell what changed. The graded notebook can, for the source.

    For the other files, there are only their times, unless nothing but a shipped lesson changed.
    """
    edited = max(path.stat().st_mtime for path in (*basis.files, course.root / CONFIG_FILE))
    if edited >= max(path.stat().st_mtime for path, _ in reports) and (
        assignment_of(reports[0][1].stamp)
        not in stamps_before_editing(course, masters[0].assignment)
    ):
        return False
    code = b"".join(path.read_bytes() for path in basis.files if path.suffix == ".py")
    for master in masters:
        whole = [(p, r) for p, r in reports if r.notebook == master.name and not r.grader_at_fault]
        if not whole or not _has_the_cells(whole[0][0].with_name(f"{master.name}.ipynb"), master):
            return False
        exercises = [e for _, report in whole for e in report.exercises if e.name != e.grade_id]
        checks = {check.name.partition("[")[0] for each in exercises for check in each.checks}
        if not all(check.encode() in code for check in checks):
            return False
    return True


def _has_the_cells(autograded: Path, master: Master) -> bool:
    """Whether the notebook was graded with the master's points and given code."""
    try:
        cells = json.loads(autograded.read_bytes())["cells"]
    except OSError, ValueError:
        return False
    checks = {cell.grade_id for cell in master.having("check")}
    points, code = {}, []
    for cell in cells:
        labels = cell["metadata"].get("nbgrader", {})
        if labels.get("points"):
            points[labels["grade_id"]] = labels["points"]
        skipped = {"try-it", "added-by-student"} & {*cell["metadata"].get("tags", [])}
        is_given = not (labels.get("solution") or labels.get("grade_id") in checks)
        if cell["cell_type"] == "code" and is_given and not skipped:
            code.append(read_code("".join(cell["source"])).digest)
    given = [read_code(c.full).digest for c in master.cells if runs(c) and c.role != "answer"]
    same_points = points == {cell.grade_id: cell.points for cell in master.cells if cell.points}
    return same_points and list(filter(None, code)) == list(filter(None, given))
