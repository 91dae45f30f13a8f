# The PSTN corpus. No checksum is published.
folder: pstn_train
archives:
  train.zip:
    size: 7939820986
    urls:
      - https://challenge.blob.core.windows.net/pstn/train.zip
