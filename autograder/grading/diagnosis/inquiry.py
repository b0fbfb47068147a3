"""The diagnosis of one attempt, from its failing case to the effect on its mark."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from autograder.checks.session import CheckFault
from autograder.grading.diagnosis import dependence
from autograder.grading.diagnosis.case import clearest, write_case
from autograder.grading.diagnosis.code import OwnCode
from autograder.grading.diagnosis.experiments import joined, narrow_down, observe
from autograder.grading.diagnosis.material import Material
from autograder.grading.diagnosis.recognition import known_in_part, recognise, weigh
from autograder.grading.diagnosis.repair import repair
from autograder.grading.diagnosis.study import Finding, Study
from autograder.grading.diagnosis.subject import Exhausted, Subject
from autograder.grading.points import at_least, at_most, broken_rule, digest, share_passed
from autograder.i18n import _
from autograder.results import ExerciseResult
from autograder.sandbox.client import Raised
from autograder.sandbox.process import SandboxBroken


class Inquiry:
    """`explain` words an error in full. The result improves step by step."""

    def __init__(
        self,
        material: Material,
        subject: Subject,
        code: OwnCode,
        explain: Callable[[Raised], str],
        result: ExerciseResult,
    ) -> None:
        self._material, self._subject, self._code, self._explain = material, subject, code, explain
        self._result, self._share = result, share_passed(result.checks)

    def run(self) -> ExerciseResult:
        rule = broken_rule(self._result)
        with self._sparing_the_mark():
            self._show_a_case()
        with self._sparing_the_mark():
            self._let_a_public_check_speak()
        if not rule or rule.keeps:
            with self._sparing_the_mark():
                self._find()
        if rule and not self._result.advice:
            text = _("Your answer breaks a rule: “{title}” {message}")
            self._name(Finding("rule", text.format(title=rule.title, message=rule.message)))
        return self._result

    @contextmanager
    def _sparing_the_mark(self) -> Iterator[None]:
        """The checks have given a mark, which stands even if an odd result breaks an experiment."""
        try:
            yield
        except Exhausted:
            pass
        except CheckFault, SandboxBroken:
            raise
        except Exception as error:
            text = _("The grader could not tell whether one slip is all that is wrong ({error}).")
            if self._share < (self._material.slip_keeps or 0):
                self._update(held=text.format(error=type(error).__name__))

    @cached_property
    def _study(self) -> Study:
        material = self._material
        return Study(material.model, self._subject, material.examples, material.hidden)

    @cached_property
    def _variables(self) -> list[str]:
        return self._subject.variables(self._code.outside_names)

    def _show_a_case(self) -> None:
        study = self._study
        if not study.failing:
            return
        failed = [check.name for check in self._result.checks if not check.passed]
        trial = clearest(study)
        outcome = study.outcomes[trial]
        case = write_case(study, trial, outcome, is_first_step=False)
        self._update(case=case, behaviour=digest([failed, study.summary()]))
        if outcome.error and not outcome.unfinished and self._result.fault == "error":
            self._update(diagnosis=self._explain(outcome.error))
        if shorter := study.first_wrong_step(trial):
            outcome = outcome if shorter is trial else self._subject.run([shorter])[0]
            self._update(case=write_case(study, shorter, outcome, is_first_step=True))

    def _let_a_public_check_speak(self) -> None:
        material, checks = self._material, list(self._result.checks)
        public = material.checks.public(material.name)
        for at in [i for i, c in enumerate(checks) if c.fault == "value" and c.name in public][:1]:
            answer, only = self._subject.clean(), [checks[at].name]
            (again,) = material.checks.run(material.name, answer, only, speak=True)
            if again.fault:
                checks[at] = replace(checks[at], message=again.message, plot=again.plot)
                self._update(checks=tuple(checks))

    def _find(self) -> None:
        material, study, result = self._material, self._study, self._result
        if any(outcome.unfinished for outcome in study.outcomes.values()):
            self._name(Finding("endless", _("Your function does not finish on a small example.")))
            return
        constant = dependence.constant(study) if study.returned or result.points else None
        if known := recognise(study, material.catalogue):
            self._update(mistake=known.name)
            self._name(finding := weigh(study, material.catalogue, known, result.checks))
        if constant:
            self._result = at_most(self._result, material.constant_keeps)
            if not known:
                self._name(constant)
                self._name(joined(constant, dependence.notebook_variable(study, self._variables)))
        elif known:
            self._give_its_share(finding, known.keeps)
        elif self._share < 1 or result.fault != "value" or study.failing:
            self._experiment()

    def _experiment(self) -> None:
        study, code, material = self._study, self._code, self._material
        if unsteady := dependence.unsteady(study):
            self._name(unsteady)
            return
        variables = self._variables
        observed = dependence.notebook_variable(study, variables)
        with suppress(Exhausted):
            observed = observed or (observe(study, code.constants) if study.failing else None)
        self._name(observed)
        # An edit that silences a stopping rule passes the checks too, and would mislead.
        if observed and (
            observed.kind == "stop" or self._give_its_share(observed, material.slip_keeps)
        ):
            return
        with suppress(Exhausted):
            if edit := repair(study, code, material.original, variables, self._passes_checks):
                self._name(joined(observed, edit))
                self._give_its_share(edit, material.slip_keeps)
        if study.failing and not self._result.advice:
            in_part = known_in_part(study, material.catalogue)
            self._name(in_part or narrow_down(study, code.constants))

    def _give_its_share(self, finding: Finding, keeps: float | None) -> bool:
        """Whether the finding is settled. It is confirmed only where the mark depends on that."""
        if not finding.is_only_slip or (self._share < (keeps or 0) and not finding.is_only_slip()):
            return False
        self._result = at_least(self._result, keeps)
        return True

    def _passes_checks(self, source: str) -> bool:
        material, answer = self._material, self._subject.exposed()
        # A broken rule is another matter, unless it is all that the answer has failed.
        checks, only_rules = self._result.checks, self._share == 1
        names = [c.name for c in checks if c.weight or c.fault != "value" or only_rules]
        try:
            answer.request("swap", source)
            results = material.checks.run(material.name, answer, names)
            answer.request("swap", "")
        except AssertionError:
            raise Exhausted from None
        return all(result.passed for result in results)

    def _name(self, finding: Finding | None) -> None:
        if finding:
            self._update(advice=finding.sentence, finding=finding.kind)

    def _update(self, **fields: Any) -> None:
        self._result = replace(self._result, **fields)
