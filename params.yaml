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

priors:
  # Weights are the counts of the DAMOS paper's Table I, and need not sum to anything.
  # [a, b] is a range; [[a, b], [c, d]] picks one of two ranges. See docs/priors.md.
  classes:
    clean: {weight: 406}
    A1:                                                              # codec
      weight: 1327
      codecs:
        opus: {weight: 1, kbps: [8, 16]}
        mp3: {weight: 1, kbps: [16, 32]}
        aac: {weight: 1, kbps: [12, 24]}
        g711: {weight: 1}
        g722: {weight: 1}
        g726: {weight: 1, kbps: [24, 40]}
        gsm: {weight: 1}
    A2: {weight: 693, stages: [2, 3]}                                # tandem of A1's codecs
    A3:                                                              # low bitrate
      weight: 871
      codecs:
        opus: {weight: 1, kbps: 6}
        mp3: {weight: 1, kbps: 8}
        g723_1: {weight: 1}
        g726: {weight: 1, kbps: 16}
    A4: {weight: 565, rate_hz: [4000, 11000], anti_alias_share: 0.5} # resampling
    A5:                                                              # reverberation
      weight: 1411
      rt60_seconds: [0.3, 1.5]                                       # these two: simulated rooms only
      direct_to_reverberant_db: [-8, 4]
    B1: {weight: 584, snr_db: [0, 25]}                               # white noise
    B2: {weight: 281, snr_db: [0, 25]}                               # pink noise
    B3: {weight: 1620, snr_db: [-5, 20], below_peak_db: 35}          # real noise
    C1: {weight: 591, q_db: [5, 25]}                                 # MNRU
    C2: {weight: 839, clipped_share: [0.05, 0.4]}                    # clipping
    C3: {weight: 274, gain_db: [[-25, -10], [8, 15]]}                # gain
    C4:                                                              # filtering
      weight: 736
      shape: {low_pass: 1, high_pass: 1, band_stop: 1}
      low_pass_hz: [800, 3500]
      high_pass_hz: [400, 2000]
      stop_from_hz: [300, 2000]
      stop_octaves: [1, 2]
      order: [4, 10]
    C5: {weight: 579, low_hz: [300, 500], high_hz: [2000, 3400], order: [8, 12]} # bandwidth
    C6:                                                              # packet loss
      weight: 1096
      loss_rate: [0.1, 0.4]
      burst_packets: [1.5, 4]
      packet_ms: 20
      fill: {zeros: 1, repeat: 1}
    C7: {weight: 288, strength: [0.5, 1]}                            # phase randomization
    C8: {weight: 278, rate: [[0.6, 0.85], [1.2, 1.6]]}               # time stretch
    C9: {weight: 312, semitones: [[-6, -2], [2, 6]]}                 # pitch shift
    C10: {weight: 256, width_ms: [40, 120], width_hz: [200, 700]}    # spectral smoothing
    C11: {weight: 284, bands: [40, 80], iterations: [8, 24]}         # mel reconstruction
    C12:                                                             # vocoder mismatch
      weight: 293
      order: [8, 20]
      pitch_ratio: [0.85, 1.15]
      formant_ratio: [[0.82, 0.95], [1.05, 1.2]]
      voicing_threshold: [0.3, 0.7]
    E:                                                               # noise on top of another class
      weight: 1416
      pairs: [[A5, B3], [C6, B3], [C2, B1]]
      pairs_share: 0.6                                               # the rest: any carrier, any noise
      carriers: [A1, A2, A3, A4, A5, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11, C12]
      noises: [B1, B2, B3]
    opus_loss: {weight: 0, loss_rate: [0.1, 0.4], burst_packets: [1.5, 4], kbps: [16, 32]}
  only: null                # a list of classes leaves out all the others
  full_share: 0.1           # of distorted utterances: one span over all of the speech
  crop_seconds: [5, 15]
  spans: {count: [1, 3], seconds: [0.5, 3], gap_seconds: 0.3, fade_ms: 5}
  vad: {frame_ms: 16, shift_ms: 8, below_peak_db: 40, contract_ms: 20, min_seconds: 0.3}
  level: {lufs: [-36, -24], headroom_db: 6}
  min_damage_db: 1          # a span whose spectrum changes less is drawn again
  channel: []               # codecs that every utterance passes through, unlabelled, such as [g711]
