"""The segmenting job. Each round, for a night or a micro-batch, chooses dictionaries and updates the output."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from pyspark.sql import SparkSession

from vws_core import VwsError
from vws_core.formats.folders import is_hidden
from vws_core.selection.report.page import report_files
from vws_core.spark import status
from vws_core.spark.segmenting.choices import Choices
from vws_core.spark.segmenting.failing import EXPECTED_ERRORS, message_of, status_of
from vws_core.spark.segmenting.report import Report
from vws_core.spark.segmenting.resources import load_resources
from vws_core.spark.segmenting.session import configured
from vws_core.spark.segmenting.texts import no_data
from vws_core.spark.segmenting.transform import Segmenting, dictionaries_of
from vws_core.spark.settings import FLAGS, Settings
from vws_core.spark.storage import locate
from vws_core.spark.table.deciding import Rules, Task
from vws_core.spark.table.listing import Input, Listing, partition_filter
from vws_core.spark.table.planning import UpdatePlan
from vws_core.spark.table.publishing import Output
from vws_core.spark.table.reading import Reader
from vws_core.spark.table.update import Update

log = logging.getLogger("vws")

_UNFINISHED = "The run has not finished. It is still going, or it was killed."


def run_batch(spark: SparkSession, settings: Settings) -> Report:
    with started(spark, settings, is_streaming=False) as job:
        listing = job.input.list()
        if not listing.partitions and not listing.unlisted:
            raise VwsError(f"there are no Parquet files in {job.input.place}")
        job.process(listing)
    for corpus in sorted(settings.pinned.keys() - job.report.choices.keys()):
        log.warning("The pinned corpus %r has not been seen in the input", corpus)
    return job.report


@contextmanager
def started(spark: SparkSession, settings: Settings, *, is_streaming: bool) -> Iterator["Job"]:
    """A job that holds its output. However it ends, the output's report says so."""
    settings.require("input", "output")
    with configured(spark):
        _refuse_overlaps(spark, settings)
        output = Output(locate(spark, settings.output))
        report = Report(settings, "stream" if is_streaming else "segment")
        if settings.dry_run:
            output.inspect()
            yield Job(spark, settings, output, report, is_streaming)
            return
        with output.claimed(), _reporting_failure(output, report):
            job = Job(spark, settings, output, report, is_streaming)
            yield job
            job.finish()


@contextmanager
def _reporting_failure(output: Output, report: Report) -> Iterator[None]:
    if output.is_established:
        _write_report(output, report, status.CRASHED, _UNFINISHED)
    try:
        yield
    except EXPECTED_ERRORS as error:
        if output.is_established or status_of(error) != status.REFUSED:  # A mistyped output is not created.
            with suppress(*EXPECTED_ERRORS):
                _write_report(output, report, status_of(error), message_of(error))
        raise


def _write_report(output: Output, report: Report, exit_status: int, error: str | None = None) -> None:
    for suffix, data in report_files(report.to_dict() | {"status": exit_status, "error": error}):
        output.write_meta(f"report{suffix}", data)


class Job:
    def __init__(
        self, spark: SparkSession, settings: Settings, output: Output, report: Report, is_streaming: bool
    ) -> None:
        self.input = Input(locate(spark, settings.input))
        self.output = output
        self.report = report
        self._settings = settings
        self._rules = Rules(is_streaming, prune=settings.prune, force=settings.force, repeats=settings.repeats)
        self._reader = Reader(spark, self.input.root, output.root)
        resources = load_resources(spark, settings)
        self._choices = Choices(spark, settings, resources, output)
        self._transform = Segmenting(spark, settings, resources, self._choices)

    def process(self, listing: Listing) -> bool:
        """Bring the listed partitions up to date, and return whether that changed any."""
        self._choices.follow_edits()
        update = Update(listing, self._wanted(listing), self.output, self._reader, self._transform, self._rules)
        if self._settings.dry_run:
            plan = update.attempt(lambda plan: plan)
        else:
            if self._choices.is_needed:
                update.attempt(partial(self._choose, update))
            plan, written = update.run()
            for each in written:
                self.report.count(each.outcome)
            if self._settings.prune:
                self._choices.forget_all_but(self._corpora())
            self._choices.save()
        failures = [(file, str(self._reader.locate(file)), reason) for file, reason in update.failures(plan)]
        self.report.note(listing, update.wanted, plan, self.output.state, failures)
        return bool(plan.tasks or plan.notes)

    def write_report(self) -> None:
        self.report.choices = {corpus: self._choices.describe(corpus) for corpus in sorted(self._corpora())}
        _write_report(self.output, self.report, self.report.status)

    def finish(self) -> None:
        self.write_report()
        self._transform.release()

    def _corpora(self) -> set[str]:
        return {corpus for record in self.output.state.partitions.values() for corpus in dictionaries_of(record)}

    def _wanted(self, listing: Listing) -> Callable[[str], bool]:
        layout = self.output.state.layout if listing.layout is None else listing.layout
        if layout is None:
            return lambda partition: False
        wanted = partition_filter(self._settings.partitions, layout)
        known = [*listing.partitions, *self.output.state.partitions]
        if not self._rules.is_streaming and not listing.unlisted and not any(map(wanted, known)):
            raise no_data(self._settings)
        return wanted

    def _choose(self, update: Update, plan: UpdatePlan) -> None:
        choices = self._choices
        texts = self._transform.texts
        tasks = [task for task in plan.tasks.values() if not task.removes_partition]
        settled = choices.settled()
        unsettled = [task for task in tasks if self._corpora_of(task) - settled]
        if unsettled:
            log.info("Choosing dictionaries")
            texts.read(update.groups(unsettled), self._reader, choices.choose)
            if not (self._rules.is_streaming or self._settings.partitions):
                choices.require_gold_in_use()
        reviewable = set() if self._rules.is_streaming else choices.reviewable()
        arrivals = [task for task in tasks if task.has_new_rows and self._corpora_of(task) & {None, *reviewable}]
        if reviewable and arrivals:
            log.info("Checking the dictionaries against the new text")
            texts.read(update.groups(arrivals), self._reader, choices.review)

    def _corpora_of(self, task: Task) -> set[str | None]:
        """None stands for any corpus, where only the rows can tell."""
        record = self.output.state.partitions.get(task.partition)
        if record is None or task.has_new_rows:
            return {self._transform.texts.corpus_of(task.partition)}
        return set(dictionaries_of(record))


def _refuse_overlaps(spark: SparkSession, settings: Settings) -> None:
    source = locate(spark, settings.input)
    output = locate(spark, settings.output)
    if source.contains(output):
        raise VwsError(f"the output {output} must lie outside the input {source}")
    if output.contains(source):
        raise VwsError(f"the input {source} must lie outside the output {output}")
    for key in ("checkpoint", "save_sets"):
        if path := getattr(settings, key):
            place = locate(spark, path)
            # A checkpoint holds no Parquet files, so readers miss it in a folder such as _checkpoint.
            is_unseen = key == "checkpoint" and is_hidden(output.path_to(place))
            if source.contains(place) or (output.contains(place) and not is_unseen):
                raise VwsError(f"{FLAGS[key].name} {place} must lie outside the input and the output")
