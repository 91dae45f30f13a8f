# LibriSpeech, OpenSLR 12. The checksums are those that torchaudio uses.
folder: LibriSpeech
archives:
  dev-clean.tar.gz:
    checksum: sha256:76f87d090650617fca0cac8f88b9416e0ebf80350acb97b343a85fa903728ab3
    size: 337926286
    urls:
      - https://www.openslr.org/resources/12/dev-clean.tar.gz
      - https://us.openslr.org/resources/12/dev-clean.tar.gz
      - https://openslr.elda.org/resources/12/dev-clean.tar.gz
      - https://openslr.magicdatatech.com/resources/12/dev-clean.tar.gz
  test-clean.tar.gz:
    checksum: sha256:39fde525e59672dc6d1551919b1478f724438a95aa55f874b576be21967e6c23
    size: 346663984
    urls:
      - https://www.openslr.org/resources/12/test-clean.tar.gz
      - https://us.openslr.org/resources/12/test-clean.tar.gz
      - https://openslr.elda.org/resources/12/test-clean.tar.gz
      - https://openslr.magicdatatech.com/resources/12/test-clean.tar.gz
  train-clean-100.tar.gz:
    checksum: sha256:d4ddd1d5a6ab303066f14971d768ee43278a5f2a0aa43dc716b0e64ecbbbf6e2
    size: 6387309499
    urls:
      - https://www.openslr.org/resources/12/train-clean-100.tar.gz
      - https://us.openslr.org/resources/12/train-clean-100.tar.gz
      - https://openslr.elda.org/resources/12/train-clean-100.tar.gz
      - https://openslr.magicdatatech.com/resources/12/train-clean-100.tar.gz
  train-clean-360.tar.gz:
    checksum: sha256:146a56496217e96c14334a160df97fffedd6e0a04e66b9c5af0d40be3c792ecf
    size: 23049477885
    urls:
      - https://www.openslr.org/resources/12/train-clean-360.tar.gz
      - https://us.openslr.org/resources/12/train-clean-360.tar.gz
      - https://openslr.elda.org/resources/12/train-clean-360.tar.gz
      - https://openslr.magicdatatech.com/resources/12/train-clean-360.tar.gz
