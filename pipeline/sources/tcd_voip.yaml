# TCD-VoIP, and the URGENT challenge's copy. No size or checksum is published.
folder: TCD-VOIP
archives:
  TCD-VOIP.zip:
    urls:
      - https://drive.usercontent.google.com/download?id=1rHJN34vP-W8SJtjpNUnx5RIks3o5L5he&export=download&confirm=t
      - https://huggingface.co/datasets/urgent-challenge/urgent26_track2_sqa/resolve/main/TCD-VOIP.zip
