"""Geo250: 250 GeoQuery questions in four languages, in ten folds."""

from semparse.data.corpus import Corpus, Example, Split
from semparse.data.public import funql, ubl
from semparse.data.public.download import PublicFiles

LANGUAGES = dict.fromkeys(("funql", "lambda", "funql_sexp"), ("en", *funql.GEO250_ONLY, "pinyin"))
SPLITS = ("standard", "cv10")
"""Two names for the ten folds."""


def load(files: PublicFiles, form: str, lang: str, split: str) -> Corpus:
    if form != "funql":
        return Corpus(_ubl_folds(files, form, lang), ubl.domain(files, "geo250", form, lang))
    examples = funql.geo250_examples(files, lang)
    folds = [
        Split(*([examples[number] for number in part] for part in fold))
        for fold in funql.ten_folds(files, 250)
    ]
    return Corpus(folds, funql.domain(files, lang))


def _ubl_folds(files: PublicFiles, form: str, lang: str) -> list[Split]:
    folder = f"{ubl.folder('geo250', form)}/data/{'en' if lang == 'pinyin' else lang}/run-0"
    folds = [
        Split(*(ubl.read_examples(files, f"{folder}/fold-{fold}/{part}") for part in Split._fields))
        for fold in range(10)
    ]
    if lang != "pinyin":
        return folds
    english, pinyin = funql.geo880_sentences(files, "en"), funql.geo880_sentences(files, lang)
    english = {number: english[number] for number in funql.read_ids(files.text(f"{funql.WASP}/id-250"))}
    examples = [example for fold in folds for example in fold.test]
    ids = dict(zip([example.sentence for example in examples], ubl.join(examples, english), strict=True))

    def translate(example: Example) -> Example:
        return example._replace(sentence=pinyin[ids[example.sentence]])

    return [Split(*(list(map(translate, part)) for part in fold)) for fold in folds]
