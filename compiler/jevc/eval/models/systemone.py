"""`systemone:NAME`: a server that takes a state and typed questions, and returns probabilities."""

from typing import Any

from jevc.eval.models.failures import with_retries
from jevc.eval.models.model import Case, Model, Reply, Settings
from jevc.eval.models.service import Api, Service
from jevc.eval.models.usage import Metered

API = Api("/v1/systemone", "https://api.typesafe.ai", "TYPESAFE_BASE_URL", "TYPESAFE_API_KEY")


class Decision(Metered):
    answers: dict[str, Any]


def request_decision(service: Service, model: str, state: Any, questions: dict[str, Any]) -> Decision:
    return service.post({"model": model, "state": state, "questions": questions}, Decision)


class SystemOne(Model):
    answers_open = False

    def __init__(self, name: str, settings: Settings) -> None:
        self._name = name
        self._service = Service(API, settings.base_url, timeout=settings.timeout)

    def decide(self, case: Case) -> Reply:
        questions = case.plain_questions()
        decision = with_retries(lambda: request_decision(self._service, self._name, case.state, questions))
        return Reply({key: decision.answers.get(key) for key in questions})

    def close(self) -> None:
        self._service.close()
