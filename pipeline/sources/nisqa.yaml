# The NISQA Corpus. The checksum is of Zenodo's copy; DepositOnce's may differ.
folder: NISQA_Corpus
archives:
  NISQA_Corpus.zip:
    checksum: md5:c4997a873e9397dd6d1fa787d70c3106
    size: 15945499507
    urls:
      - https://zenodo.org/records/4728081/files/NISQA_Corpus.zip
      - https://depositonce.tu-berlin.de/bitstream/11303/13012.5/9/NISQA_Corpus.zip
