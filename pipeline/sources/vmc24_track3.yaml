# VoiceMOS 2024 track 3. Its ratings are in the SHEET toolkit. No size or checksum is published.
folder: VMC24-track3
archives:
  voicemos2024-track3-eval-phase.zip:
    urls:
      - https://drive.usercontent.google.com/download?id=10ZPEccntb_KthiPYQhgCBjvyytkckAXt&export=download&confirm=t
  track3_answer.csv:
    urls:
      - https://raw.githubusercontent.com/unilight/sheet/7ea80cc/egs/vmc24_track3/answers/track3_answer.csv
  track3_listener_wise_answer.csv:
    urls:
      - https://raw.githubusercontent.com/unilight/sheet/7ea80cc/egs/vmc24_track3/answers/track3_listener_wise_answer.csv
