# Real speech and real listeners' ratings, at a size that a laptop can train.
# A model's settings are its paper's, except for those listed. See docs/parameters.md.
profile: small

downloads: {}

corpora:
  librispeech: {reader: librispeech, path: corpora/LibriSpeech, subset: true}
  noise: {reader: folder, path: corpora/noise, licence: "CC0, CC BY and public domain, by file", restricted: false}
  rooms: {reader: folder, path: corpora/rir, licence: MIT, restricted: false}
  brspeechmos: {reader: brspeechmos, path: corpora/BRSpeechMOS}
  tcd_voip: {reader: tcd_voip, path: corpora/TCD-VOIP}
  esc50: {reader: esc50, path: corpora/ESC-50, subset: true}
  vmc24: {reader: vmc24_track3, path: corpora/VMC24-track3, split: ours}
  vmc24_all: {reader: vmc24_track3, path: corpora/VMC24-track3, split: test}

# Your own audio and ratings: see docs/own-corpus.md.
own_corpora: {}

generated: {}

augmented:
  libriaugmented: {speech: librispeech, noise: noise, count: 320, seed: 1}

proxy_rated: {}

splitting: {seed: 0, train: 8, val: 1, test: 1}

sets:
  partial: {speech: librispeech, noise: noise, rooms: rooms, count: 15000, seed: 1}

localizers:
  bam:
    model: bam
    set: partial
    start_from: none
    seed: 1
    network: {encoder: {name: compact, width: 128}, intra_channels: 2}
    training:
      optimizer: adamw
      learning_rate: 0.003
      weight_decay: 0.05
      schedule: cosine
      epochs: 12
      batch_size: 32

runs:
  dnsmos_pro:
    model: dnsmos_pro
    corpus: brspeechmos
    localizer: none
    seed: 1
    training:
      learning_rate: 0.001
      schedule: cosine
      epochs: 16
      batch_size: 16
      crop: {seconds: 3, anchor: random}
  dnsmos_c:
    model: dnsmos_c
    corpus: brspeechmos
    localizer: none
    seed: 1
    training:
      learning_rate: 0.001
      schedule: cosine
      epochs: 16
      batch_size: 16
      crop: {seconds: 3, anchor: random}
  damos:
    model: damos
    corpus: brspeechmos
    localizer: bam
    seed: 1
    network:
      encoder: {name: openai/whisper-small, revision: 973afd24965f72e36ca33b3055d56a652f456b4d, frozen: true}
      pooled_steps: 8
      standardize: true
    training:
      learning_rate: 0.0001
      schedule: cosine
      epochs: 10

evaluation:
  corpora: [tcd_voip]
