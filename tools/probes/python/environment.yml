# What the scripts in this folder need. `cargo xtask bench` installs it with micromamba.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - gensim=4.4
  - numpy=2.5
  - pytorch-cpu=2.13
  - scikit-learn=1.9
  - spacy=3.8
  - spacy-model-en_core_web_sm=3.8
  - pip
  - pip:
      - bitermplus==1.0.0
