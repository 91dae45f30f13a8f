# The DNS Challenge's room responses, nearly all simulated. No checksum is published.
folder: impulse_responses
archives:
  datasets_fullband.impulse_responses_000.tar.bz2:
    size: 264900000
    unpacked_size: 5900000000
    urls:
      - https://dnschallengepublic.blob.core.windows.net/dns5archive/V5_training_dataset/datasets_fullband.impulse_responses_000.tar.bz2
      - https://dns4public.blob.core.windows.net/dns4archive/datasets_fullband/datasets_fullband.impulse_responses_000.tar.bz2
