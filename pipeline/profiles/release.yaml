# A model to ship in the package, from openly licensed data only. See docs/diagnoser.md.
profile: release
threads: 1   # The other cores draw the clips.

downloads: {}

corpora:
  librispeech: {reader: librispeech, path: corpora/LibriSpeech, subset: true}
  noise: {reader: folder, path: corpora/noise, licence: "CC0, CC BY and public domain, by file", restricted: false}
  rooms: {reader: folder, path: corpora/rir, licence: MIT, restricted: false}

own_corpora: {}

generated:
  voices:
    generator: speech
    count: 252
    voices: {en_US-ljspeech-medium: 4, en_US-john-medium: 4, en_GB-cori-high: 1}
    # Portuguese is left out, so that BRSpeechMOS stays a language that the model has not heard.
    languages: {ar: &share 0.036, de: *share, es: *share, fi: *share, fr: *share, hi: *share, id: *share, it: *share, ja: *share, nl: *share, pl: *share, ru: *share, sw: *share, tr: *share}
    revision: 787e2bde51f316fdd6727dbe37b765f37c766413

augmented: {}

proxy_rated: {}

splitting: {seed: 0, train: 8, val: 1, test: 1}

# The paper's recipe, to measure by. Only its validation and test splits are heard.
sets:
  partial: {speech: librispeech, noise: noise, rooms: rooms, count: 15000, seed: 1}

localizers: {}

diagnosers:
  earmark:
    speech: librispeech
    voices: voices
    noise: noise
    rooms: rooms
    set: partial
    start_from: none
    seed: 1
    network: {echo_cue: true}
    training: {epochs: 25, epoch_updates: 400, validate_every: 5}
    drawing:
      priors:
        classes:
          clean: {weight: 3600}
          A1: {weight: 1500}
          A3: {weight: 750}
          A3_bits: {weight: 120, bits: [3, 6], mu: [0.01, 255]}
          A4: {weight: 450, rate_hz: [3000, 11500]}
          A4_crude: {weight: 150, rate_hz: [3000, 11500], between: {hold: 1, line: 1}}
          A5: {weight: 950}
          A5_simulated: {weight: 400, rt60_seconds: [0.25, 1.8], direct_to_reverberant_db: [-15, 5]}
          B1: {weight: 450, snr_db: [-3, 27]}
          B2: {weight: 300, snr_db: [-3, 27]}
          B3: {weight: 600, snr_db: [-6, 22]}
          B3_reshaped: {weight: 900, snr_db: [-6, 22], below_peak_db: 35}
          B3_babble: {weight: 120, snr_db: [-3, 20], below_peak_db: 35}
          C1: {weight: 500, q_db: [2, 26]}
          C2: {weight: 500, clipped_share: [0.03, 0.5]}
          C2_overdrive: {weight: 250, limit_db: [-28, -11], knee: {hard: 1, soft: 1}}
          C3: {weight: 750, gain_db: [[-30, -9], [8, 18]]}
          C4: {weight: 550, low_pass_hz: [600, 4000], high_pass_hz: [400, 2500], stop_from_hz: [300, 2500]}
          C4_causal: {weight: 300, shape: {low_pass: 1, high_pass: 1, band_stop: 1}, low_pass_hz: [600, 3600], high_pass_hz: [400, 2500], stop_from_hz: [300, 2000], stop_octaves: [0.8, 2], order: [2, 10]}
          C5: {weight: 330}
          C5_causal: {weight: 250, low_hz: [250, 600], high_hz: [1800, 3400], order: [3, 10]}
          C6: {weight: 750, loss_rate: [0.08, 0.45], burst_packets: [1, 5]}
          C6_chop: {weight: 300, per_second: [2.5, 9], gap_ms: [10, 70], fill: {zeros: 3, repeat: 2, skip: 1}}
          C6_opus: {weight: 100, loss_rate: [0.15, 0.4], burst_packets: [1.5, 4], kbps: [16, 32]}
          C7: {weight: 200, strength: [0.4, 1]}
          C7_sized: {weight: 200, strength: [0.45, 1], size: &sizes {256: 1, 320: 1, 400: 1, 800: 1, 1024: 2}}
          C8: {weight: 330}
          C8_textbook: {weight: 250, rate: [[0.55, 0.85], [1.2, 1.7]], method: &methods {wsola: 1, vocoder_512: 2, vocoder_1024: 1, vocoder_2048: 2}}
          C9: {weight: 270}
          C9_textbook: {weight: 230, semitones: [[-7, -2], [2, 7]], method: *methods}
          C10: {weight: 170}
          C10_sized: {weight: 200, width_ms: [0, 140], width_hz: [100, 800], size: *sizes}
          C11: {weight: 250}
          C11_sized: {weight: 200, bands: [30, 80], iterations: [4, 20], size: {400: 1, 800: 1, 1024: 3}}
          C12: {weight: 250}
          C12_wide: {weight: 130, order: [6, 30], pitch_ratio: [0.7, 1.4], formant_ratio: [[0.8, 1.25]], voicing_threshold: [0.1, 0.9]}
          E:
            weight: 1500
            pairs: [[A5, B3], [C6, B3], [C2, B1], [A5, B3_reshaped], [C6, B3_reshaped], [C2_overdrive, B1]]
            noises: [B1, B2, B3, B3_reshaped]
          echo: {weight: 330, delay_ms: [30, 400], gain_db: [-16, -3], repeats: [1, 3], colour_db: [0, 6]}
          talker: {weight: 300, snr_db: [-2, 16], below_peak_db: 30}
          enhancement: {weight: 400, snr_db: [-3, 18], below_peak_db: 35, method: {subtraction: 1, mask: 2}, floor_db: [-45, -12], excess_db: [-2, 8], error_db: [0, 9]}
        full_share: 0.14
        spans: {count: [1, 4], seconds: [0.3, 3], gap_seconds: 0.2, fade_ms: 15}
    lessons:
      - count: 3300
        val_count: 150
        seed: 1
        drawing:
          whole_layers: [1, 2]
          weakened_share: 0.3
          min_whole_damage_db: 0.3
          level_change_share: 0
          voices_share: 0.15
          second_speaker_share: 0
          speechless_share: 0
          calls: {share: 0.07}
          recordings: {pause_share: 0.05, pause_seconds: [0.2, 0.8], floor_snr_db: [22, 55], codec_share: 0.15}
          priors:
            full_share: 0.85
            spans: {count: [1, 2], seconds: [0.3, 1.5]}
            classes:
              clean: {weight: 4500}
              enhancement: {weight: 4500, snr_db: [-3, 25], floor_db: [-50, -6], excess_db: [-5, 8]}
              B3: {weight: 1000, snr_db: [-3, 35]}
              B3_reshaped: {weight: 1400, snr_db: [-3, 35]}
              B3_babble: {weight: 500, snr_db: [0, 32]}
              B1: {snr_db: [0, 45]}
              B2: {snr_db: [0, 42]}
              C11_sized: {weight: 500}
              C6_chop: {weight: 500, per_second: [0.8, 8]}
              echo: {weight: 600, delay_ms: [5, 400], gain_db: [-28, -3]}
              talker: {weight: 500, snr_db: [0, 32]}
      # Good speech, where the differences are small.
      - count: 2200
        val_count: 100
        seed: 2
        drawing:
          weakened_share: 0.6
          min_whole_damage_db: 0.3
          level_change_share: 0
          voices_share: 0.2
          second_speaker_share: 0
          speechless_share: 0
          calls: {share: 0.03}
          recordings: {speed_share: 0.3, equalizer_db: [0, 3.5], pause_share: 0.03, pause_seconds: [0.2, 0.8], floor_snr_db: [25, 60], codec_share: 0.25}
          priors:
            full_share: 0.8
            spans: {count: 1, seconds: [0.3, 1.5]}
            classes:
              clean: {weight: 16000}
              enhancement: {weight: 2000, snr_db: [5, 30]}
              C11_sized: {weight: 700}
              C12_wide: {weight: 500}
    # The new draws also accept deeper voices, homelier rooms and more processing.
    untaught:
      voices_share: 0.1
      recordings:
        speed: [0.8, 1.2]
        speed_share: 0.7
        room_share: 0.42
        direct_to_reverberant_db: [6, 26]
        reflections: 3
        compression_share: 0.3
        compression: [-0.55, 0.35]
        floor_share: 0.55
        floor_snr_db: [28, 58]
        denoised_share: 0.2
        denoised_db: [-28, -6]
        codec_share: 0.18
        codecs: [{codec: opus, kbps: 26}, {codec: opus, kbps: 32}, {codec: mp3, kbps: 56}]

runs: {}

published: {}

evaluation: {corpora: []}

tables: []

table_contents: {}
