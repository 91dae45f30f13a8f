# The Tencent corpus. Its publisher's links lead to web pages. No size or checksum is published.
folder: TencentCorups
by_hand: >-
  Get TencentCorups.zip (spelt so) with a browser, from
  https://www.dropbox.com/s/ocmn78uh2lu5iwg/TencentCorups.zip?dl=0 or
  https://share.weiyun.com/B4IS0l3z, or the URGENT challenge's copy from
  https://huggingface.co/datasets/urgent-challenge/urgent26_track2_sqa/resolve/main/TencentCorpus.zip
  if those fail
archives:
  TencentCorups.zip:
    urls: []
