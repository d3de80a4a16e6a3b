"""GeoQuery's FunQL, answered as WASP's evaluator does (Wong & Mooney 2006), errors included.

Published answer accuracies come from that evaluator, so agreeing with it matters more than geography.
"""

from semparse.data.public.download import PublicFiles
from semparse.domains import Executor
from semparse.domains.geoquery.database import Database
from semparse.domains.geoquery.evaluator import Evaluator


def load_executor() -> Executor:
    return Evaluator(Database(PublicFiles().text("wasp/data/geo-funql/eval/geobase.pl"))).answer
