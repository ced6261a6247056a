name: churnfs
channels:
  - conda-forge
dependencies:
  - python>=3.14
  - jupyterlab
  - numpy
  - pandas
  - scikit-learn
  - matplotlib-base
  - seaborn
  - papermill
  - nbval
  - scipy
  - statsmodels
  - numba
  - lightgbm
  - pyarrow
  - pip
  - pip:
      - -e .[test]
