"""A dialogue, as its volunteer or its doctor sees it."""

from fastapi import HTTPException, Response

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.studies.finding import attempt, member_of
from konsilium.web.roles import Role
from konsilium.workflows.studies import dialogues
from konsilium.workflows.studies.dialogues import Dialogue
from konsilium.workflows.studies.members import VOLUNTEERS, Duty, Member

router = pages(Role.VOLUNTEER, Role.DOCTOR, prefix="/chat")
_NO_CONSENT = Phrase("Tick the box to take part.", "Чтобы участвовать, отметьте согласие.")
_NO_MODEL = Phrase(
    "No model is connected at present. Tell the person who invited you.",
    "Модель сейчас не подключена. Сообщите об этом тому, кто вас пригласил.",
)


def _speaker(page: Page) -> Member:
    return member_of(page, Duty.INTERVIEWER, *VOLUNTEERS)


def _is_stalled(page: Page, member: Member, dialogue: Dialogue | None, *, retry: bool = False) -> bool:
    """Ask the model for the reply that it owes, and tell whether it has failed to give one."""
    if not (dialogue and dialogue.awaits_model) or member.study.closed:
        return False
    model = page.services.model_doctor
    # The volunteer agreed to talk to the model that the dialogue began with.
    return not (model and model.name == dialogue.model and model.attend(member.study, dialogue, retry=retry))


def _render(page: Page, template: str, member: Member, dialogue: Dialogue | None, **values: object) -> Response:
    shared: dict[str, object] = {"study": member.study, "side": dialogues.side_of(member), "dialogue": dialogue}
    shared |= {"with_model": member.duty is Duty.MODELS_VOLUNTEER, "stalled": _is_stalled(page, member, dialogue)}
    return page.render(f"studies/{template}.html", 200, **shared, **values)


def _chat(page: Page, member: Member, error: str | None = None) -> Response:
    if dialogue := dialogues.current_dialogue(page.database, member):
        return _render(page, "chat", member, dialogue, most=dialogues.MAX_MESSAGE_CHARACTERS, error=error)
    waiting = dialogues.count_waiting(page.database, member.study)
    finished = dialogues.count_finished(page.database, member)
    return _render(page, "lobby", member, None, waiting=waiting, finished=finished, error=error)


@router.get("")
def chat(page: PageDep) -> Response:
    return _chat(page, _speaker(page))


@router.post("")
def begin(page: PageDep) -> Response:
    member, model = _speaker(page), page.services.model_doctor

    def act() -> Response:
        if member.duty is Duty.INTERVIEWER:
            dialogues.join_dialogue(page.database, member)
        elif not page.field("consent"):
            raise InputError(_NO_CONSENT)
        elif member.duty is Duty.DOCTORS_VOLUNTEER:
            dialogues.begin_dialogue(page.database, member, None)
        elif model is None:
            raise InputError(_NO_MODEL)
        else:
            dialogues.begin_dialogue(page.database, member, model.name)
        return page.redirect("/chat")

    return attempt(act, lambda error: _chat(page, member, error))


@router.get("/{dialogue_id}")
def transcript(page: PageDep, dialogue_id: str) -> Response:
    member = _speaker(page)
    dialogue = dialogues.current_dialogue(page.database, member)
    if dialogue is None or dialogue.id != dialogue_id:
        raise HTTPException(404)
    return _render(page, "transcript", member, dialogue)


@router.post("/{dialogue_id}")
def say(page: PageDep, dialogue_id: str) -> Response:
    member = _speaker(page)

    def act() -> Response:
        dialogues.send_message(page.database, member, dialogue_id, page.field("message"))
        return page.redirect("/chat")

    return attempt(act, lambda error: _chat(page, member, error))


@router.post("/{dialogue_id}/retry")
def retry(page: PageDep) -> Response:
    member = _speaker(page)
    _is_stalled(page, member, dialogues.current_dialogue(page.database, member), retry=True)
    return page.redirect("/chat")


@router.post("/{dialogue_id}/finish")
def finish(page: PageDep, dialogue_id: str) -> Response:
    dialogues.finish_dialogue(page.database, _speaker(page), dialogue_id)
    return page.redirect("/chat")


@router.post("/{dialogue_id}/discard")
def discard(page: PageDep, dialogue_id: str) -> Response:
    dialogues.discard_dialogue(page.database, _speaker(page), dialogue_id)
    return page.redirect("/chat")
