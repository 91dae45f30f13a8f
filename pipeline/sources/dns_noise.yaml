# The DNS Challenge's noise, editions 5 and 4. No checksum is published.
# Only the totals are stated, 39 GB packed and 58 GB unpacked, so each size is a ninth of them.
folder: noise_fullband
archives:
  datasets_fullband.noise_fullband.audioset_000.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_000.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_000.tar.bz2
  datasets_fullband.noise_fullband.audioset_001.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_001.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_001.tar.bz2
  datasets_fullband.noise_fullband.audioset_002.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_002.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_002.tar.bz2
  datasets_fullband.noise_fullband.audioset_003.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_003.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_003.tar.bz2
  datasets_fullband.noise_fullband.audioset_004.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_004.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_004.tar.bz2
  datasets_fullband.noise_fullband.audioset_005.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_005.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_005.tar.bz2
  datasets_fullband.noise_fullband.audioset_006.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.audioset_006.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.audioset_006.tar.bz2
  datasets_fullband.noise_fullband.freesound_000.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.freesound_000.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.freesound_000.tar.bz2
  datasets_fullband.noise_fullband.freesound_001.tar.bz2:
    size: 4333000000
    unpacked_size: 6444000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/noise_fullband/datasets_fullband.noise_fullband.freesound_001.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/noise_fullband/datasets_fullband.noise_fullband.freesound_001.tar.bz2
