# Every kind of stage in a few minutes, on generated speech with proxy scores.
# A model's settings are its paper's, except for those listed. See docs/parameters.md.
profile: demo

downloads: {}

corpora: {}

# Your own audio and ratings: see docs/own-corpus.md.
own_corpora: {}

generated:
  voices:
    generator: speech
    count: 120
    voices: {en_US-ljspeech-medium: 4, en_US-john-medium: 4, en_GB-cori-high: 1}
    revision: 787e2bde51f316fdd6727dbe37b765f37c766413
  noise: {generator: noise, count: 60}
  rooms: {generator: rooms, count: 30}

augmented: {}

proxy_rated:
  proxy:
    speech: voices
    noise: noise
    rooms: rooms
    count: 800
    seed: 2
    priors: {crop_seconds: 3, full_share: 1}

splitting: {seed: 0, train: 8, val: 1, test: 1}

sets:
  partial: {speech: voices, noise: noise, rooms: rooms, count: 1500, seed: 1}

localizers:
  bam:
    model: bam
    set: partial
    start_from: none
    seed: 1
    network: {encoder: {name: compact, width: 96}, intra_channels: 2}
    training: {optimizer: muon, learning_rate: 0.004, schedule: linear, epochs: 4, batch_size: 16, validate_every: 2}

diagnosers: {}

runs:
  dnsmos_pro:
    model: dnsmos_pro
    corpus: proxy
    localizer: none
    seed: 1
    training:
      learning_rate: 0.002
      schedule: cosine
      epochs: 6
      validate_every: 2
      batch_size: 16
      crop: {seconds: 1.5, anchor: random}
      window: {seconds: 3}
  dnsmos_c:
    model: dnsmos_c
    corpus: proxy
    localizer: none
    seed: 1
    training:
      learning_rate: 0.002
      schedule: cosine
      epochs: 6
      validate_every: 2
      batch_size: 16
      crop: {seconds: 1.5, anchor: random}
      window: {seconds: 3}
  damos:
    model: damos
    corpus: proxy
    localizer: bam
    seed: 1
    network:
      encoder: {name: openai/whisper-tiny, revision: 169d4a4341b33bc18d8881c4b69c2e104e1cc0af, frozen: true}
      pooled_steps: 4
      standardize: true
    training:
      learning_rate: 0.001
      schedule: cosine
      epochs: 10
      crop: {seconds: 3.04}
      window: {seconds: 3.04}

published: {}

evaluation:
  corpora: [proxy]

tables: [damos_7, damos_8, dnsmos_c_2]

table_contents:
  damos_7: {rows: {bam: BAM}, tests: {partial: all}}
  damos_8: {rows: {damos: DAMOS}, tests: {proxy: all}}
  dnsmos_c_2: {rows: {dnsmos_pro: DNSMOS Pro, dnsmos_c: DNSMOS-C}, tests: {proxy: all}}
