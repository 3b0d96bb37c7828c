version: "@VERSION@"
description: Answers typed questions from a model in flash, with no network and no heap
url: "@URL@"
license: MIT OR Apache-2.0
tags:
  - kiosk
  - nlp
targets:
  - esp32
  - esp32c2
  - esp32c3
  - esp32c5
  - esp32c6
  - esp32c61
  - esp32h2
  - esp32p4
  - esp32s3
dependencies:
  idf: ">=5.0"
