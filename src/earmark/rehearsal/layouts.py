"""Each publisher's folders, file names, sample rates and tables, around a few stand-in clips.

A function is named after its file in pipeline/sources, and fills one of that source's archives.
"""

import shutil
from collections.abc import Callable
from itertools import product
from types import ModuleType

import numpy as np
import pandas as pd

from earmark.corpora.readers import pstn as pstn_reader
from earmark.corpora.readers import tencent as tencent_reader
from earmark.corpora.readers.tcd_voip import WORKBOOK
from earmark.rehearsal.sounds import babble, response, white
from earmark.rehearsal.tree import LISTENERS, Tree

CLIPS = 4
"""In most splits: the fewest of which a PCA is drawn."""


def librispeech(tree: Tree) -> None:
    part = tree.archive.removesuffix(".tar.gz")
    for _ in range(12):
        speaker, chapter = tree.seed() % 10_000, tree.seed() % 100_000
        start = f"LibriSpeech/{part}/{speaker}/{chapter}/{speaker}-{chapter}"
        tree.audio(f"{start}-0000.flac", babble(6, tree.seed()))
        tree.path(f"{start}.trans.txt").write_text(f"{speaker}-{chapter}-0000 A STAND IN\n")


def dns_noise(tree: Tree) -> None:
    for _ in range(2):
        name = f"door_Freesound_validated_{tree.seed()}_0"
        name = name if "freesound" in tree.archive else f"{tree.seed():011x}"
        tree.noise(f"datasets_fullband/noise_fullband/{name}.wav", 48_000)


def openslr28(tree: Tree) -> None:
    measured = "RIRS_NOISES/real_rirs_isotropic_noises"
    for room in range(4):
        for name, channels in (
            (f"RVB2014_type1_rir_largeroom{room}_far_angla", 8),
            (f"RWCP_type1_rir_circle_e{room}a_imp010", 16),
            (f"air_type1_air_binaural_office{room}_0_1", 2),
        ):
            tree.audio(f"{measured}/{name}.wav", np.stack([response(tree.seed())] * channels, 1))
    tree.noise(f"{measured}/RVB2014_type1_noise_largeroom1_1.wav")
    tree.noise("RIRS_NOISES/pointsource_noises/noise-free-sound-0000.wav")
    simulated = "RIRS_NOISES/simulated_rirs/smallroom/Room001/Room001-00001.wav"
    tree.audio(simulated, response(tree.seed()))


def bvcc(tree: Tree) -> None:
    """As it is once the Blizzard audio has been added."""
    for name in ("TRAINSET", "DEVSET", "TESTSET"):
        rows = []
        for number in range(CLIPS):
            system = f"sys{number:05x}"
            file = f"{system}-utt{tree.seed() % 16**7:07x}.wav"
            for listener, vote in enumerate(tree.rated(f"main/DATA/wav/{file}")):
                rows.append((system, file, vote, "x_1", f"{{}}_30-39_L{listener}_Male_Valid_1_No"))
        tree.table(f"main/DATA/sets/{name}", "system,file,vote,unused,about", rows, header=False)
    tree.audio(f"main/DATA/wav/{file}", white(1, level=0))  # One of the real clips is silent too.


def nisqa(tree: Tree) -> None:
    counts = {"TRAIN_SIM": CLIPS, "TRAIN_LIVE": 1, "VAL_SIM": 2 * CLIPS, "VAL_LIVE": 1}
    counts |= dict.fromkeys(("TEST_FOR", "TEST_P501", "TEST_LIVETALK"), CLIPS)
    rows = []
    for part, count in counts.items():
        for condition in range(1, count + 1):
            path = f"NISQA_{part}/deg/c{condition:05d}_01.wav"
            votes = tree.rated(f"NISQA_Corpus/{path}", 48_000)
            rows.append((f"NISQA_{part}", float(condition), votes.mean(), votes.std(), path))
    tree.table("NISQA_Corpus/NISQA_corpus_file.csv", "db,con,mos,mos_std,filepath_deg", rows)


def _voice_a_few(tree: Tree, reader: ModuleType, top: str, rate: int) -> None:
    """These splits are cut from a long table, so most of its rows are left without audio."""
    clips = reader.labels(reader.Settings(reader="", path=str(tree.folder)))
    for clip in clips.groupby("split").head(CLIPS).itertuples():
        tree.speech(f"{top}/{clip.id}.wav", clip.mos, rate)


def tencent(tree: Tree) -> None:
    for kind, suffix, count in (("without", "", 8366), ("with", "MOS", 3197)):
        name = f"{kind}ReverberationTrainDev"
        rows = [(f"./{name}{suffix}/{n:05d}.wav", tree.votes().mean()) for n in range(count)]
        tree.table(f"TencentCorups/{name}MOS.csv", "deg_wav,mos", rows)
    _voice_a_few(tree, tencent_reader, "TencentCorups", 16_000)


def pstn(tree: Tree) -> None:
    rows = [
        (f"{number}_MinPolqaSfbRecording_cut.wav", tree.votes().mean(), 0.5, 0.3, LISTENERS)
        for number in range(20 * CLIPS)
    ]
    tree.table("pstn_train/pstn_train.csv", "filename,MOS,std,95%CI,votes", rows)
    _voice_a_few(tree, pstn_reader, "pstn_train", 8_000)


def somos(tree: Tree) -> None:
    for sentence, name in enumerate(("TRAINSET", "VALIDSET", "TESTSET")):
        rows = []
        for system in range(CLIPS):
            file = f"LJ002-{sentence:04d}_{system:03d}.wav"
            votes = tree.rated(f"audios/{file}", 24_000)
            rows += [(system, file, vote, f"w{number}") for number, vote in enumerate(votes)]
        columns = "systemId,utteranceId,choice,listenerId"
        tree.table(f"training_files/split1/clean/{name}", columns, rows)
    shutil.make_archive(str(tree.folder / "audios"), "zip", tree.folder, "audios")
    shutil.rmtree(tree.folder / "audios")


def tcd_voip(tree: Tree) -> None:
    rows = []
    for kind in ("chop", "clip", "compspkr", "echo", "noise"):
        file = f"C_01_{kind.upper()}_FA.wav"
        votes = tree.rated(f"TCD-VOIP/Test Set/{kind}/{file}", 48_000)
        tree.speech(f"TCD-VOIP/Test Set/{kind}/ref/R{file[1:]}", 5, 48_000)
        rows.append((file, 1, votes.mean(), *votes))
    columns = ["Filename", "ConditionID", "sample MOS", *range(1, LISTENERS + 1)]
    pd.DataFrame(rows, columns=columns).to_excel(
        tree.path(f"TCD-VOIP/{WORKBOOK}"), sheet_name="Subjective Test Scores", index=False
    )


def esc50(tree: Tree) -> None:
    """With enough clips for a 15-neighbour test."""
    rows = []
    for (target, category), _ in product(enumerate(("dog", "rain", "siren")), range(8)):
        recording = tree.seed() % 1_000_000
        file = f"1-{recording}-A-{target}.wav"
        tree.noise(f"ESC-50-master/audio/{file}", 44_100)
        rows.append((file, 1, target, category, False, recording, "A"))
    columns = "filename,fold,target,category,esc10,src_file,take"
    tree.table("ESC-50-master/meta/esc50.csv", columns, rows)


def vmc24_track3(tree: Tree) -> None:
    """The audio and the two tables are separate downloads, which must agree."""
    shared = Tree(tree.folder, "vmc24_track3")
    ids = [f"p232_sys{system}_{number:03d}" for number in range(5) for system in range(1, 4)]
    votes = {name: np.stack([shared.votes() for _ in range(3)], 1) for name in ids}
    means = {name: cast[1:].mean(0) for name, cast in votes.items()}  # Without listener 1.
    if tree.archive == "track3_answer.csv":
        tree.table(tree.archive, "systems,SIG,BAK,OVR", ((name, *means[name]) for name in ids))
    elif tree.archive == "track3_listener_wise_answer.csv":
        rows = [
            (name, *scores, f"listener-{number}-F-20-30")
            for name in ids
            for number, scores in enumerate(votes[name], 1)
        ]
        tree.table(tree.archive, "sample_id,sig,bak,ovr,listener", rows, encoding="utf-8-sig")
    else:
        for name in ids:
            tree.speech(f"DATA/wav/voicemos2024-track3-{name}.wav", means[name][2])


def chime7_udase(tree: Tree) -> None:
    top, sample, rows = "CHiME-7-UDASE-evaluation-data/listening_test", "S01_P01_0.wav", []
    for condition in ("C0", "C1", "C2", "C3", "C4", "ref"):
        overall = tree.rated(f"{top}/data/{condition}/{sample}")
        for scale, votes in {"SIG": tree.votes(), "BAK": tree.votes(), "OVRL": overall}.items():
            rows.append((condition, sample, scale, str(votes.tolist()), votes.mean()))
    columns = "condition,sample,scale,rating_list,MOS"
    tree.table(f"{top}/MOS_results_listening_test.csv", columns, rows, index=True)


LAYOUTS: dict[str, Callable[[Tree], None]] = {
    layout.__name__: layout
    for layout in (
        librispeech, dns_noise, openslr28, bvcc, nisqa, tencent, pstn, somos, tcd_voip, esc50,
        vmc24_track3, chime7_udase,
    )
}  # fmt: skip
