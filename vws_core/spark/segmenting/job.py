"""One round of work, for a night or a micro-batch: plan, choose dictionaries, stage, publish, report."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from pyspark import Broadcast
from pyspark.sql import SparkSession

from vws_core import Dictionary, VwsError
from vws_core.formats.folders import is_hidden
from vws_core.selection.report.page import report_files
from vws_core.spark.choosing.choices import Choices
from vws_core.spark.files import Location
from vws_core.spark.input.listing import STRAY, Listing, list_input, partition_filter
from vws_core.spark.input.reading import MAX_ROW_BYTES, Failure, Group, Reader
from vws_core.spark.input.resources import load_resources
from vws_core.spark.output.publishing import Output
from vws_core.spark.output.state import PartitionRecord, fingerprint
from vws_core.spark.segmenting.planning import Planner, Task
from vws_core.spark.segmenting.report import Report
from vws_core.spark.segmenting.staging import Staged, stage
from vws_core.spark.segmenting.transform import Segmenters
from vws_core.spark.settings import Settings, flag_of

log = logging.getLogger("vws")


def run_batch(spark: SparkSession, settings: Settings) -> Report:
    job = Job(spark, settings, streaming=False)
    if not (listing := list_input(spark, job.input)).partitions:
        raise VwsError(f"there are no Parquet files in {job.input}")
    if settings.dry_run:
        job.output.inspect()
        job.preview(listing)
        return job.report
    with job.output.claimed():
        job.process(listing)
        job.note_departures(listing)
        job.write_report()
    for corpus in sorted(settings.pinned.keys() - job.report.choices.keys()):
        log.warning("The pinned corpus %r has not been seen in the input", corpus)
    return job.report


class Job:
    def __init__(self, spark: SparkSession, settings: Settings, *, streaming: bool) -> None:
        settings.require("input", "output")
        self._spark, self._settings, self._streaming = spark, settings, streaming
        self.input = Location.of(spark, settings.input)
        self.output = Output(Location.of(spark, settings.output))
        self._refuse_overlaps()
        self._resources = load_resources(spark, settings)
        self._choices = Choices(spark, settings, self._resources, self.output)
        recipe = fingerprint(
            [self._resources.model.fingerprint, self._resources.user_words.fingerprint],
            [settings.algorithm, settings.style, MAX_ROW_BYTES],
            [settings.text_column, settings.corpus_key, settings.output_column],
        )
        self._planner = Planner(recipe, self._choices.is_current, streaming, settings.force)
        self._segmenters: Segmenters | None = None
        self._broadcasts: dict[str, Broadcast[Dictionary]] = {}
        self.report = Report(settings, "stream" if streaming else "segment")

    def preview(self, listing: Listing) -> None:
        reader = Reader(self._spark, self._settings)
        tasks = self._plan(listing, reader)
        self.report.processed |= {task.partition: task.reason for task in tasks.values()}
        self._note_faults(reader)
        self.note_departures(listing)

    def process(self, listing: Listing) -> bool:
        """Bring the listed partitions up to date, and return whether any needed it."""
        reader = Reader(self._spark, self._settings)
        tasks = self._plan(listing, reader)
        if tasks and self._choices.is_needed:
            self._choose(tasks, reader)
            tasks = self._plan(listing, reader)  # A choice made again may have come out the same.
        published, had_work = [], bool(tasks)
        while tasks:
            log.info("Segmenting %s", _count(tasks))
            for group in self._groups(tasks.values(), reader):
                segmenters = self._ship(set(map(reader.corpus_of, group.partitions)))
                staging = self.output.new_staging()
                for partition, staged in stage(group, reader, segmenters, self._settings, staging).items():
                    self._record(tasks.pop(partition), staged)
                    published.append((partition, staged.folder))
            # In a stream, a damaged file must not hold back the files that arrived with it.
            tasks = _without_faults(tasks.values(), reader)
        self._note_faults(reader)
        if published:
            self.output.state.layout = listing.layout
        self.output.publish(published)
        return had_work

    def note_departures(self, listing: Listing) -> None:
        """Partitions whose input is gone are kept, unless the settings say to prune them."""
        wanted = self._wanted(listing)
        gone = [name for name in self.output.state.partitions if name not in listing.partitions and wanted(name)]
        (self.report.pruned if self._settings.prune else self.report.without_input).extend(gone)
        if self._settings.prune and not self._settings.dry_run:
            for partition in gone:
                self.output.remove(partition)
            self.output.publish([])

    def write_report(self) -> None:
        corpora = {name for record in self.output.state.partitions.values() for name in record.dictionaries}
        self.report.choices = {corpus: self._choices.describe(corpus) for corpus in sorted(corpora)}
        for suffix, data in report_files(self.report.to_dict()):
            self.output.write_meta(f"report{suffix}", data)

    def _plan(self, listing: Listing, reader: Reader) -> dict[str, Task]:
        state, wanted = self.output.state, self._wanted(listing)
        if listing.layout is not None and state.partitions and state.layout != listing.layout:
            raise VwsError(
                f"the input is partitioned by {listing.layout or 'nothing'}, but {self.output.root} by "
                f"{state.layout or 'nothing'}; write to a new output"
            )
        tasks, failures = [], [Failure.of(file, STRAY) for file in listing.strays]
        for partition, files in listing.partitions.items():
            if wanted(partition):
                record, outputs = state.partitions.get(partition), self.output.files_of(partition)
                task, refused = self._planner.plan(files, record, outputs)
                tasks += [task] if task else []
                failures += refused
                self.report.considered.add(partition)
        self.report.replace_failures(listing.partitions.keys() | {f.partition for f in failures}, failures)
        # A column that every file lacks is a mistake in the settings, unless these settings have worked.
        is_proven = any(record.recipe == self._planner.recipe for record in state.partitions.values())
        reader.inspect((file for task in tasks for file in task.files), insist=not is_proven)
        return _without_faults(tasks, reader)

    def _wanted(self, listing: Listing) -> Callable[[str], bool]:
        if listing.layout is None:
            return lambda partition: False
        wanted = partition_filter(self._settings.partitions, listing.layout)
        known = [*listing.partitions, *self.output.state.partitions]
        if not self._streaming and not any(map(wanted, known)):
            raise VwsError(f"no partition of {self.input} fits {' '.join(self._settings.partitions)}")
        return wanted

    def _choose(self, tasks: Mapping[str, Task], reader: Reader) -> None:
        def corpora_of(task: Task) -> set[str | None]:
            record = self.output.state.partitions.get(task.partition)
            is_known = record is not None and not task.has_new_text
            return {*record.dictionaries} if record and is_known else {reader.corpus_of(task.partition)}

        settled = self._choices.settled()
        if groups := self._groups([task for task in tasks.values() if corpora_of(task) - settled], reader):
            log.info("Choosing dictionaries")
            self._choices.choose(reader.texts(groups))
            if not (self._streaming or self._settings.partitions):
                self._choices.require_gold_in_use()
        if not self._streaming and (reviewable := self._choices.reviewable()):
            arrivals = [t for t in tasks.values() if t.has_new_text and corpora_of(t) & {None, *reviewable}]
            if groups := self._groups(arrivals, reader):
                log.info("Checking the dictionaries against the new text")
                self._choices.review(reader.texts(groups))

    def _groups(self, tasks: Iterable[Task], reader: Reader) -> list[Group]:
        return reader.groups({task.partition: task.files for task in tasks})

    def _ship(self, corpora: set[str | None]) -> Segmenters:
        """Broadcast what these corpora need. None stands for rows that may be of any corpus."""
        broadcast = self._spark.sparkContext.broadcast
        if self._segmenters is None:
            model, user_words = broadcast(self._resources.model), broadcast(self._resources.user_words)
            self._segmenters = Segmenters(self._settings.algorithm, model, user_words, {})
        by_corpus, settled = {}, self._choices.settled()
        for corpus in settled if None in corpora else settled & corpora:
            if (dictionary := self._choices.dictionary(corpus)) is not None:
                if dictionary.fingerprint not in self._broadcasts:
                    self._broadcasts[dictionary.fingerprint] = broadcast(dictionary)
                by_corpus[corpus] = self._broadcasts[dictionary.fingerprint]
        return replace(self._segmenters, dictionaries=by_corpus)

    def _record(self, task: Task, staged: Staged) -> None:
        record = PartitionRecord(
            inputs={file.name: file.stamp for file in task.files},
            outputs=staged.outputs,
            recipe=self._planner.recipe,
            dictionaries={corpus: self._choices.note_use(corpus) for corpus in staged.corpora},
            streamed=self._streaming,
        )
        if task.appends and (earlier := self.output.state.partitions.get(task.partition)):
            record = PartitionRecord(
                inputs=earlier.inputs | record.inputs,
                outputs=self.output.files_of(task.partition) | record.outputs,
                recipe=earlier.recipe,
                dictionaries=record.dictionaries | earlier.dictionaries,
                streamed=True,
            )
        self.output.state.partitions[task.partition] = record
        self.report.add(task.partition, task.reason, staged.corpora)

    def _note_faults(self, reader: Reader) -> None:
        self.report.failures += [Failure.of(file, reason) for file, reason in reader.faults.items()]

    def _refuse_overlaps(self) -> None:
        output = self.output.root
        if self.input.contains(output):
            raise VwsError(f"the output {output} must lie outside the input {self.input}")
        if output.contains(self.input):
            raise VwsError(f"the input {self.input} must lie outside the output {output}")
        for key in ("checkpoint", "save_sets"):
            if path := getattr(self._settings, key):
                place = Location.of(self._spark, path)
                in_output = place.uri.removeprefix(output.uri).lstrip("/")
                # A checkpoint holds no Parquet files, so readers miss it in a folder such as _checkpoint.
                is_unseen = key == "checkpoint" and is_hidden(in_output)
                if self.input.contains(place) or (output.contains(place) and not is_unseen):
                    raise VwsError(f"{flag_of(key)} {place} must lie outside the input and the output")


def _without_faults(tasks: Iterable[Task], reader: Reader) -> dict[str, Task]:
    kept = {}
    for task in tasks:
        sound = [file for file in task.files if file not in reader.faults]
        if sound and (task.appends or len(sound) == len(task.files)):
            kept[task.partition] = replace(task, files=sound)
    return kept


def _count(tasks: Mapping[str, Task]) -> str:
    size = sum(file.size for task in tasks.values() for file in task.files)
    return f"{len(tasks):,} partition{'s' * (len(tasks) != 1)} ({size / 1e6:,.1f} MB of Parquet)"
