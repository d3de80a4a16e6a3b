# The tables of docs/results.md. A cell is a table's `run`, a row's `run` and a column's `run` together.
# `published` has an entry for each column: [precision, recall, F1], then any decoding time, as printed.

# A guess at each run's seconds, used only to put the cheapest first: the product of all that match.
cost:
  +exp=geo880_lvp: 6
  +exp=geo880_lvp_ext: 6
  +exp=geo880_lvp_literal: 60
  +exp=geo880_crf: 30
  +exp=geo880_best: 70
  +exp=geo250_ubl: 15
  +exp=geo250_fubl: 15
  +exp=geo880_ubl: 60
  +exp=geo880_fubl: 60
  +exp=atis_hybrid: 200
  +exp=atis_ubl: 1000
  +exp=atis_fubl: 1000
  data.split=cv10: 12
  data.split=tune: 1.1
  data.form=lambda_masked: 1.3
  model.alignment.l0_prior=true: 1.05

notes:
  pinyin: &pinyin >-
    Other data: the paper's own pinyin translations are not public. This is the public Chinese
    GeoQuery, turned into pinyin.
  geo250: &geo250 >-
    One run of ten folds, the only one that was released with UBL.
  geo250_pinyin: &geo250_pinyin >-
    Other data: the public Chinese GeoQuery turned into pinyin, in the one released run of ten folds.
  atis: &atis >-
    Other data: the 4,473 / 497 / 448 split of Guo et al. 2020. The paper reports 5,000 development and
    450 test examples.
  masked: &masked >-
    Other data: the 4,434 / 491 / 448 split of Susanto and Lu 2017, in which placeholders stand for names.
    Its Chinese is turned into pinyin, and compares only with its own English.
  tuned: &tuned >-
    The settings were chosen on the 600 training sentences, which overlap this split's test parts.

tables:
  zhou-3:
    title: Zhou et al. 2013, Table 3. The latent perceptron on Geo880
    about: >-
      Answer accuracy. LVP+EXT parses with only the productions that are most relevant to a sentence. The
      literal row keeps to the paper's description; the others use the settings that tuned best.
      Published times are minutes:seconds on the authors' machine.
    metric: answer
    columns: &english
      600/280: {run: data.split=standard, seeds: [1, 2, 3]}
      ten folds: {run: data.split=cv10, note: *tuned}
    rows:
      LVP: {run: +exp=geo880_lvp, published: &lvp [[85.0, 85.0, 85.0, "0:42"], [89.2, 89.2, 89.2, "2:51"]]}
      LVP+EXT: &ext
        run: +exp=geo880_lvp_ext
        published: [[87.5, 87.5, 87.5, "0:08"], [90.9, 90.9, 90.9, "0:48"]]
      LVP, literal: {run: +exp=geo880_lvp_literal, published: *lvp}

  zhou-4:
    title: Zhou et al. 2013, Table 4. Other systems on Geo880
    about: Answer accuracy. WASP, LU and tsVB-hand are as that paper quotes them.
    metric: answer
    columns: *english
    rows:
      WASP: {published: [[85.6, 71.1, 77.7], [87.2, 74.8, 80.5]]}
      LU: {published: [[85.7, 76.8, 81.0], [89.3, 81.5, 85.2]]}
      tsVB-hand: {published: [[79.3, 79.3, 79.3]]}
      LVP+EXT: *ext

  zhou-5:
    title: Zhou et al. 2013, Table 5. Other languages
    about: Answer accuracy on the 600/280 split.
    metric: answer
    run: data.split=standard
    columns: &other_languages
      German: {run: data.lang=de, seeds: [1, 2, 3]}
      Greek: {run: data.lang=el, seeds: [1, 2, 3]}
      Thai: {run: data.lang=th, seeds: [1, 2, 3]}
    rows:
      WASP: {published: [[87.1, 65.7, 74.9], [88.5, 70.7, 78.6], [79.0, 71.4, 75.0]]}
      LU: {published: [[76.4, 62.1, 68.5], [80.8, 69.3, 74.6], [80.1, 73.6, 76.7]]}
      tsVB-hand: {published: [[74.6, 74.6, 74.6], [75.4, 75.4, 75.4], [78.2, 78.2, 78.2]]}
      LVP: {run: +exp=geo880_lvp}
      LVP+EXT:
        run: +exp=geo880_lvp_ext
        published: [[78.6, 78.6, 78.6], [80.3, 80.3, 80.3], [76.4, 76.4, 76.4]]

  l0-1:
    title: The l0-prior paper, Table 1. Geo250, lambda calculus
    about: Exact match, pooled over ten folds.
    metric: exact
    run: data.form=lambda data.split=cv10
    columns: &geo250_languages
      English: {run: data.lang=en, note: *geo250}
      Chinese: {run: data.lang=pinyin, note: *geo250_pinyin}
    rows:
      UBL:
        run: +exp=geo250_ubl model.alignment.l0_prior=false
        published: [[83.5, 81.8, 82.6], [86.6, 81.9, 84.1]]
      FUBL:
        run: +exp=geo250_fubl model.alignment.l0_prior=false
        published: [[83.7, 83.7, 83.7], [86.8, 83.9, 85.2]]
      UBL + l0:
        run: +exp=geo250_ubl model.alignment.l0_prior=true
        published: [[83.6, 82.0, 82.8], [86.8, 82.4, 84.6]]
      FUBL + l0:
        run: +exp=geo250_fubl model.alignment.l0_prior=true
        published: [[83.8, 83.9, 83.9], [87.0, 84.2, 85.6]]

  l0-2:
    title: The l0-prior paper, Table 2. Geo250, variable-free
    about: Exact match, pooled over ten folds.
    metric: exact
    run: data.form=funql_sexp data.split=cv10
    columns: *geo250_languages
    rows:
      UBL:
        run: +exp=geo250_ubl model.alignment.l0_prior=false
        published: [[80.8, 80.4, 80.6], [79.3, 78.6, 78.9]]
      FUBL:
        run: +exp=geo250_fubl model.alignment.l0_prior=false
        published: [[83.2, 82.7, 82.9], [81.6, 80.0, 80.8]]
      UBL + l0:
        run: +exp=geo250_ubl model.alignment.l0_prior=true
        published: [[81.0, 80.8, 80.9], [79.6, 79.0, 79.3]]
      FUBL + l0:
        run: +exp=geo250_fubl model.alignment.l0_prior=true
        published: [[83.5, 82.8, 83.1], [81.8, 80.4, 81.2]]

  l0-3:
    title: The l0-prior paper, Table 3. Geo880, lambda calculus
    about: Exact match on the 600/280 split.
    metric: exact
    run: data.form=lambda data.split=standard
    columns: &geo880_languages
      English: {run: data.lang=en}
      Chinese: {run: data.lang=pinyin, note: *pinyin}
    rows:
      UBL:
        run: +exp=geo880_ubl model.alignment.l0_prior=false
        published: [[88.5, 87.9, 88.2], [90.8, 88.1, 89.4]]
      FUBL:
        run: +exp=geo880_fubl model.alignment.l0_prior=false
        published: [[88.6, 88.6, 88.6], [92.0, 88.8, 91.2]]
      UBL + l0:
        run: +exp=geo880_ubl model.alignment.l0_prior=true
        published: [[88.6, 88.2, 88.4], [91.0, 88.5, 89.8]]
      FUBL + l0:
        run: +exp=geo880_fubl model.alignment.l0_prior=true
        published: [[88.9, 88.9, 88.9], [92.1, 89.0, 91.3]]

  l0-4:
    title: The l0-prior paper, Table 4. Geo880, variable-free
    about: Exact match on the 600/280 split.
    metric: exact
    run: data.form=funql_sexp data.split=standard
    columns: *geo880_languages
    rows:
      UBL:
        run: +exp=geo880_ubl model.alignment.l0_prior=false
        published: [[85.2, 84.3, 84.7], [84.0, 82.0, 83.0]]
      FUBL:
        run: +exp=geo880_fubl model.alignment.l0_prior=false
        published: [[86.4, 85.7, 86.2], [84.6, 83.8, 84.2]]
      UBL + l0:
        run: +exp=geo880_ubl model.alignment.l0_prior=true
        published: [[85.6, 84.5, 85.1], [84.1, 82.3, 83.2]]
      FUBL + l0:
        run: +exp=geo880_fubl model.alignment.l0_prior=true
        published: [[86.5, 86.0, 86.3], [84.6, 84.2, 84.4]]

  l0-5:
    title: The l0-prior paper, Table 5. ATIS, development set
    about: Exact match. Our settings were chosen on this set.
    metric: exact
    run: data.split=tune
    columns: &atis_languages
      English: {run: data.form=lambda data.lang=en, note: *atis}
      Chinese: {run: data.form=lambda_masked data.lang=pinyin, note: *masked}
      English, placeholders: {run: data.form=lambda_masked data.lang=en, note: *masked}
    rows:
      UBL:
        run: +exp=atis_ubl model.alignment.l0_prior=false
        published: [[67.1, 65.6, 66.3], [69.0, 66.8, 68.4]]
      FUBL:
        run: +exp=atis_fubl model.alignment.l0_prior=false
        published: [[82.1, 81.9, 82.0], [83.8, 83.3, 83.5]]
      UBL + l0:
        run: +exp=atis_ubl model.alignment.l0_prior=true
        published: [[67.5, 65.8, 66.6], [69.4, 67.0, 68.7]]
      FUBL + l0:
        run: +exp=atis_fubl model.alignment.l0_prior=true
        published: [[82.6, 82.2, 82.4], [84.0, 83.8, 83.9]]

  l0-6:
    title: The l0-prior paper, Table 6. ATIS, test set
    about: Exact match.
    metric: exact
    run: data.split=standard
    columns: *atis_languages
    rows:
      UBL:
        run: +exp=atis_ubl model.alignment.l0_prior=false
        published: [[72.1, 71.4, 71.7], [73.0, 72.6, 72.8]]
      FUBL:
        run: +exp=atis_fubl model.alignment.l0_prior=false
        published: [[82.8, 82.8, 82.8], [83.5, 83.6, 83.6]]
      UBL + l0:
        run: +exp=atis_ubl model.alignment.l0_prior=true
        published: [[72.6, 72.0, 72.3], [73.4, 72.8, 73.1]]
      FUBL + l0:
        run: +exp=atis_fubl model.alignment.l0_prior=true
        published: [[83.4, 83.2, 83.3], [84.0, 84.0, 84.0]]

  l0-7:
    title: The l0-prior paper, Table 7. ATIS, test set, partial match
    about: Partial match, by this project's own count of attribute-value literals.
    metric: partial
    run: data.split=standard
    columns: *atis_languages
    rows:
      UBL:
        run: +exp=atis_ubl model.alignment.l0_prior=false
        published: [[98.2, 78.2, 87.1], [98.6, 79.2, 88.0]]
      FUBL:
        run: +exp=atis_fubl model.alignment.l0_prior=false
        published: [[93.6, 95.2, 94.6], [93.8, 95.3, 94.6]]
      UBL + l0:
        run: +exp=atis_ubl model.alignment.l0_prior=true
        published: [[98.5, 78.6, 87.8], [98.6, 80.0, 88.5]]
      FUBL + l0:
        run: +exp=atis_fubl model.alignment.l0_prior=true
        published: [[94.0, 95.6, 94.8], [94.4, 95.9, 95.2]]

  languages:
    title: Geo880 in eight languages
    about: Answer accuracy on the 600/280 split, with one configuration for every language.
    metric: answer
    mean: true
    run: data.split=standard
    columns:
      English: {seeds: [1, 2, 3]}
      German: {run: data.lang=de}
      Greek: {run: data.lang=el}
      Thai: {run: data.lang=th}
      Chinese: {run: data.lang=zh}
      Indonesian: {run: data.lang=id}
      Swedish: {run: data.lang=sv}
      Farsi: {run: data.lang=fa}
    rows: &hybrids
      geo880_lvp: {run: +exp=geo880_lvp}
      geo880_crf: {run: +exp=geo880_crf}
      geo880_best: {run: +exp=geo880_best}

  compositional:
    title: Compositional splits of Geo880
    about: Exact match on the splits of Shaw et al. 2021, with names left in the sentences.
    metric: exact
    columns:
      template: {run: data.split=template, note: *tuned}
      length: {run: data.split=length, note: *tuned}
      TMCD: {run: data.split=tmcd, note: *tuned}
    rows: *hybrids

  exact:
    title: Exact match on Geo880 in FunQL
    about: >-
      The English runs above, by exact match. The bare row trains on sentences and meanings alone, with no
      types and no list of names.
    metric: exact
    columns: *english
    rows:
      geo880_lvp: {run: +exp=geo880_lvp}
      geo880_lvp_ext: {run: +exp=geo880_lvp_ext}
      geo880_lvp_literal: {run: +exp=geo880_lvp_literal}
      geo880_lvp, bare: {run: +exp=geo880_lvp data.bare=true}

  exact-languages:
    title: Exact match of geo880_lvp in other languages
    about: The runs of Table 5 above, by exact match.
    metric: exact
    run: data.split=standard
    columns: *other_languages
    rows:
      geo880_lvp: {run: +exp=geo880_lvp}

  atis-funql:
    title: ATIS in FunQL
    about: >-
      Exact match of the hybrid tree on the split of Guo et al. 2020, with types induced from the examples.
      `intersection` and `or` are unordered.
    metric: exact
    columns:
      English: {run: data.split=standard}
    rows:
      atis_hybrid: {run: +exp=atis_hybrid}
