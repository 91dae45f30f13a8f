# The papers' corpora and settings. It needs GPUs; `earmark corpora` lists what it downloads.
# A model's settings are its paper's, except for those listed. See docs/parameters.md.
profile: paper

downloads:
  librispeech: {source: librispeech, archives: [train-clean-100.tar.gz]}
  librispeech_test: {source: librispeech, archives: [test-clean.tar.gz]}
  dns_noise: {source: dns_noise}
  openslr28: {source: openslr28}
  bvcc: {source: bvcc}
  nisqa: {source: nisqa}
  tencent: {source: tencent}
  pstn: {source: pstn}
  somos: {source: somos}
  tcd_voip: {source: tcd_voip}
  esc50: {source: esc50}
  vmc24: {source: vmc24_track3}
  chime7_udase: {source: chime7_udase}

corpora:
  librispeech: {reader: librispeech, path: downloads/librispeech, parts: [train-clean-100]}
  librispeech_test: {reader: librispeech, path: downloads/librispeech_test, parts: [test-clean]}
  noise: {reader: dns, path: downloads/dns_noise, part: noise}
  rooms: {reader: openslr28, path: downloads/openslr28, part: measured}
  bvcc: {reader: bvcc, path: downloads/bvcc}
  nisqa_sim: {reader: nisqa, path: downloads/nisqa, split: sim}
  nisqa_damos: {reader: nisqa, path: downloads/nisqa, split: damos}
  nisqa_for: {reader: nisqa, path: downloads/nisqa, split: for}
  nisqa_p501: {reader: nisqa, path: downloads/nisqa, split: p501}
  nisqa_livetalk: {reader: nisqa, path: downloads/nisqa, split: livetalk}
  tencent: {reader: tencent, path: downloads/tencent, split: dnsmos_c}
  tencent_damos: {reader: tencent, path: downloads/tencent, split: damos}
  pstn: {reader: pstn, path: downloads/pstn}
  somos: {reader: somos, path: downloads/somos}
  tcd_voip: {reader: tcd_voip, path: downloads/tcd_voip}
  esc50: {reader: esc50, path: downloads/esc50}
  vmc24: {reader: vmc24_track3, path: downloads/vmc24, split: ours}
  vmc24_all: {reader: vmc24_track3, path: downloads/vmc24, split: test}
  chime7_udase: {reader: chime7_udase, path: downloads/chime7_udase}

# Your own audio and ratings: see docs/own-corpus.md.
own_corpora: {}

generated: {}

augmented:
  libriaugmented: {speech: librispeech_test, noise: noise, count: 1600, seed: 1}

proxy_rated: {}

splitting: {seed: 0, train: 8, val: 1, test: 1}

sets:
  partial: {speech: librispeech, noise: noise, rooms: rooms, count: 15000, seed: 1}

localizers:
  bam: {model: bam, set: partial, start_from: none, seed: 1}

runs: {}

evaluation:
  corpora: [tcd_voip, nisqa_for, nisqa_p501, nisqa_livetalk, tencent_damos, pstn, somos]
