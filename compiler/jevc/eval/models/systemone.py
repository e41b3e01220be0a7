"""`systemone:NAME`: a server that takes a state and typed questions, and returns probabilities."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from jevc.chance import digest
from jevc.eval.models.failures import with_retries
from jevc.eval.models.model import Case, Model, Reply, Settings
from jevc.eval.models.request_options import with_options
from jevc.eval.models.service import Api, Service
from jevc.eval.models.usage import Metered, metered

API = Api("/v1/systemone", "https://api.typesafe.ai", "TYPESAFE_BASE_URL", "TYPESAFE_API_KEY")


class Decision(Metered):
    answers: dict[str, Any]


def request_decision(
    service: Service, model: str, state: Any, questions: dict[str, Any], options: Mapping[str, Any] = {}
) -> Decision:
    return service.post(
        with_options({"model": model, "state": state, "questions": questions}, options), Decision
    )


class SystemOne(Model):
    answers_open = False

    def __init__(self, name: str, settings: Settings) -> None:
        self._name, self._options = name, settings.option
        self.setup = f"{digest(*settings.shape):016x}" if settings.shape else None
        self._service = Service(API, settings.base_url, timeout=settings.timeout)

    def decide(self, case: Case) -> Reply:
        questions = case.plain_questions()
        request = partial(request_decision, self._service, self._name, case.state, questions, self._options)
        decision = with_retries(lambda: metered(request))
        return Reply({key: decision.answers.get(key) for key in questions})

    def close(self) -> None:
        self._service.close()
