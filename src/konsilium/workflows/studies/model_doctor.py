"""A language model in the doctor's chair. It replies in the background, so a slow model holds up no page."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor

from konsilium.errors import InputError
from konsilium.llm.client import ChatClient
from konsilium.llm.messages import CallFailed, Message
from konsilium.llm.settings import ChatModel
from konsilium.storage.database import Database
from konsilium.workflows.studies.dialogues import Dialogue, store_reply
from konsilium.workflows.studies.study import Study

# A diagnosis in the dialogue would reach the panel, and advice would reach the volunteer.
PROMPT = (
    "You play a general practitioner taking a history, in a study with a volunteer. Reply in the volunteer's language. "
    "Ask one short question at a time. Never name or hint at a diagnosis, and give no advice on treatment. "
    "Never ask for a name, an address, a phone number or a document. If what you hear could be an emergency, "
    "tell the volunteer to call the emergency services. When you know enough, after fifteen questions at most, "
    "thank the volunteer and ask them to finish the dialogue."
)
_log = logging.getLogger("konsilium.server")


class ModelDoctor:
    def __init__(self, database: Database, model: ChatModel) -> None:
        self.name = model.name
        self._database, self._client = database, ChatClient(model)
        self._pool = ThreadPoolExecutor(model.concurrency)
        self._calls: dict[tuple[str, int], Future[None]] = {}
        self._lock = threading.Lock()

    def attend(self, study: Study, dialogue: Dialogue, *, retry: bool = False) -> bool:
        """See that a reply is on its way, as after a restart. False when the call has failed, until a `retry`."""
        key = dialogue.id, len(dialogue.turns)
        with self._lock:
            self._calls.pop((dialogue.id, len(dialogue.turns) - 2), None)
            call = self._calls.get(key)
            failed = bool(call and call.done() and call.exception())
            if call is None or (failed and retry):
                self._calls[key] = self._pool.submit(self._reply, study, dialogue)
                return True
        return not failed

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._client.close()

    def _reply(self, study: Study, dialogue: Dialogue) -> None:
        turns = [Message("user" if turn.speaker == "patient" else "assistant", turn.text) for turn in dialogue.turns]
        try:
            answer = self._client.complete([Message("system", PROMPT), *turns]).answer.strip()
            if not answer:
                raise CallFailed("an empty reply")
        except (CallFailed, InputError) as error:
            _log.warning("The model that leads dialogues did not reply: %s", error)
            raise
        store_reply(self._database, study, dialogue, answer)
