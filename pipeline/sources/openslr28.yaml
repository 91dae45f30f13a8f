# OpenSLR 28, room responses and noises.
folder: RIRS_NOISES
archives:
  rirs_noises.zip:
    checksum: sha256:3b50cfde915b3984738169b4beb341e9f6b8062ae4c2076146c5db71c2c05dc7
    size: 1311166223
    urls:
      - https://www.openslr.org/resources/28/rirs_noises.zip
      - https://us.openslr.org/resources/28/rirs_noises.zip
      - https://openslr.elda.org/resources/28/rirs_noises.zip
      - https://openslr.magicdatatech.com/resources/28/rirs_noises.zip
