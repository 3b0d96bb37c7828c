dependencies:
  hcnn:
    path: ../../..
