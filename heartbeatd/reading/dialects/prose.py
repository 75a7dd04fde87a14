"""The kinds of sentence that do state a schedule: a guard on the last run, and the file's own cadence."""

import re
from dataclasses import replace

from heartbeatd.reading.dialects.cue import Cue, cue_of, without_filler
from heartbeatd.reading.document.fields import Key, key_of, split_label
from heartbeatd.reading.document.markup import asides, has_words, without_asides
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import find_schedule_mention
from heartbeatd.reading.vocabulary import said, terms

_CADENCE_REACH = 32
_MOST_SENTENCES = 4
_QUOTED = re.compile(r'["“][^"“”]* [^"“”]* [^"“”]*["”]')
_CLAUSE_END = re.compile(r"[,，。;；]|\. | [-—] | (?=via |by |to )")
_SENTENCE_END = re.compile(r"(?<=[\w)])[.!] (?=[A-Z])|[。！]")


def since_last_run(text: str) -> Cue | None:
    """`If 4+ hours have passed since the last check` is how people ask a half-hourly host for every 4 hours."""
    last, span = terms("last_run").found_in(text), terms("duration").found_in(text)
    if not last or not span or terms("someone_elses_last").found_in(text[last.start() : last.end() + 24]):
        return None
    is_overdue = terms("longer").found_in(text) or any(sign in text for sign in ">≥+")
    is_too_soon = (terms("shorter").found_in(text) or "<" in text) and terms("skip").found_in(text)
    if not (is_overdue or is_too_soon):
        return None
    return _every(span[0], "assumed_guard")


def stated_cadence(text: str, *, is_opening: bool) -> Cue | None:
    """`This file is checked every hour`. At the top of the file, `Runs every hour` is enough."""
    if is_opening and (listed := _among_labels(text)):
        return listed
    sentences = _SENTENCE_END.split(_QUOTED.sub("…", text[:CUE_REACH]))[:_MOST_SENTENCES]
    return next(filter(None, (_cadence_in(words, is_opening=is_opening) for words in sentences)), None)


def _among_labels(text: str) -> Cue | None:
    """`Team: support · Frequency: hourly`."""
    parts = re.split(r" ?[·|｜•] ?", text[:CUE_REACH])
    for label, value in filter(None, map(split_label, parts[:_MOST_SENTENCES] if len(parts) > 1 else ())):
        cue = cue_of(value, in_field=True) if key_of(label) is Key.SCHEDULE or terms("heartbeat").fills(label) else None
        if cue and cue.phrase and (cue.repeats or cue.is_frequency):
            return replace(cue, assumption=said("assumed_cadence", cue.wording))
    return None


def _cadence_in(text: str, *, is_opening: bool) -> Cue | None:
    if is_opening and terms("heartbeat").found_in(text) and (named := cycle_in_title(text)):
        return named
    adverb = terms("hourly_adverb").ends(text)
    mention = find_schedule_mention(text) or (adverb[0] if adverb else None)
    if not mention and (noun := terms("cadence_noun").found_in(text)):
        span = terms("duration").found_in(text[noun.end() : noun.end() + _CADENCE_REACH])
        return _every(span[0], "assumed_cadence") if span else None
    cue = cue_of(mention) if mention else None
    if not mention or cue is None or not cue.repeats:
        return None
    before, _, after = text.partition(mention) if mention in text else ("", "", text)
    points_at_file = terms("pointer").fills(before) and terms("heartbeat").found_in(before) and not has_words(after)
    if points_at_file or (is_opening and terms("scheduled_by").fills(before)):
        return replace(cue, assumption=said("assumed_cadence", mention))
    if not cue.is_frequency:
        return None
    is_about_file = terms("heartbeat").found_in(text) or (is_opening and terms("whole_file").found_in(text))
    has_subject = is_about_file and terms("cadence_verb").found_in(text)
    opens_so = terms("cadence_verb").fills(before) or terms("pointer").fills(before) or terms("beats").fills(before)
    if not (has_subject or (is_opening and opens_so)):
        return None
    return replace(cue, assumption=said("assumed_cadence", mention))


def cadence_under_heading(text: str) -> Cue | None:
    """Under the heading `Schedule`, a sentence that opens with one needs no subject: `Every hour, via a timer.`"""
    sentence = _SENTENCE_END.split(text[:CUE_REACH])[0]
    if (whole := cue_of(sentence)) and whole.repeats:
        return whole
    mention = find_schedule_mention(sentence)
    if not mention or mention not in sentence:
        return None
    before, _, after = sentence.partition(mention)
    is_bare = terms("pointer").fills(before) and terms("circumstance").starts(after.strip(" ,，"))
    cue = cue_of(mention) if is_bare else None
    return replace(cue, assumption=said("assumed_cadence", mention)) if cue and cue.repeats else None


def bare_statement(text: str) -> Cue | None:
    """`Check every 2 hours.` names no work, so it times what stands around it. Its `rest` is what it goes on to say."""
    subject = terms("runs_itself").starts(text)
    words = text[subject.end() if subject else 0 : CUE_REACH].strip()
    sentence = _SENTENCE_END.split(words)[0]
    cue, rest = cue_of(sentence), words[len(sentence) :]
    if cue is None:
        words = without_asides(words)
        clause = _CLAUSE_END.split(words)[0].strip()
        has_verb = subject is not None or without_filler(clause) != clause
        cue, rest = cue_of(clause) if has_verb else None, words[len(clause) :]
    if cue is None or not cue.repeats or may_be_users_day(text, cue):
        return None
    return replace(cue, rest=rest.lstrip(" .!,，。！"))


def may_be_users_day(words: str, cue: Cue) -> bool:
    """`I wake every hour` is the agent speaking, but `I wake at 7 every day` is more likely its user."""
    return terms("personal").starts(words) is not None and not cue.is_frequency


def glossed_heartbeat(text: str) -> tuple[Cue, Cue] | None:
    """`Every heartbeat (20 min)` gives the block's schedule, and with it the file's cadence."""
    for aside in asides(text[:CUE_REACH])[:1]:
        beat, span = cue_of(without_asides(text)), terms("duration").found_in(aside[1])
        if span and beat and beat.phrase and beat.phrase.every_heartbeat and cue_of(aside[1], in_field=True):
            cadence = _every(span[0], "assumed_cadence") if not terms("clock").found_in(aside[1]) else None
            return (beat, cadence) if cadence else None
    return None


def glossed_count(text: str) -> Cue | None:
    """In `Every 6th cycle (~6 hours)`, the brackets say what the count came to on the writer's host."""
    for aside in asides(text[:CUE_REACH])[:1]:
        count = cue_of(without_asides(text)) if terms("counted_beats").ends(without_asides(text)) else None
        gloss = cue_of(aside[1].lstrip("~≈约 "), in_field=True) if count and count.phrase else None
        may_be_effort = terms("bare_minutes").fills(aside[1])
        if gloss and gloss.phrase and (gloss.repeats or gloss.is_frequency) and not may_be_effort:
            return _every(gloss.wording, "assumed_gloss") if gloss.phrase.is_duration else gloss
    return None


def cycle_in_title(text: str) -> Cue | None:
    """`15-minute loop`."""
    span = terms("duration").found_in(text)
    if not span or not terms("cycle").starts(text[span.end() :].lstrip()):
        return None
    return _every(span[0], "assumed_cadence")


def _every(span: str, assumption: str) -> Cue | None:
    span = re.sub(r"^an? ", "1 ", span.replace("+", ""))
    span = span if span[span.find("-") + 1 :][:1].isdigit() else span.replace("-", " ")
    cue = cue_of(said("every", span))
    return replace(cue, assumption=said(assumption, span)) if cue and cue.phrase else None
