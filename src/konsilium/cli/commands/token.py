"""`konsilium token`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import DatabaseOption, JsonOption
from konsilium.cli.output import note, print_json
from konsilium.language import Phrase, default_language, translate
from konsilium.web.roles import Role

token = typer.Typer(no_args_is_help=True, help="Create, list and revoke the server's tokens.")
app.add_typer(token, name="token")


@token.command()
def create(
    name: Annotated[str, typer.Argument(help="Who holds it. A supplier's records are stored under this name.")],
    db: DatabaseOption,
    role: Annotated[Role, typer.Option(case_sensitive=False)],
    days: Annotated[int | None, typer.Option(min=1, max=36_500, help="Expire after so many. [default: never]")] = None,
    as_json: JsonOption = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    from konsilium.web.tokens import issue_token

    issued, secret = issue_token(db, name, role, expires=datetime.now(UTC) + timedelta(days) if days else None)
    if as_json:
        print_json(issued.to_json() | {"token": secret})
        return
    keep = Phrase(
        "Token {}. Keep it now: it cannot be shown again.", "Токен {}. Сохраните его: больше он показан не будет."
    )
    note(translate(keep.format(issued.id), default_language()))
    print(secret)


@token.command("list")
def list_(db: DatabaseOption, as_json: JsonOption = False) -> None:
    """Show each token's id, role, state, expiry and name."""
    from konsilium.web.tokens import list_tokens

    tokens = list_tokens(db)
    if as_json:
        print_json({"tokens": [item.to_json() for item in tokens]})
        return
    for item in tokens:
        expires = f"{item.expires.astimezone():%Y-%m-%d %H:%M}" if item.expires else "-"
        print(f"{item.id}  {item.role:<13}  {item.state:<7}  {expires:<16}  {item.name}")


@token.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID")], db: DatabaseOption) -> None:
    """Stop a token from working, at once."""
    from konsilium.web.tokens import revoke_token

    revoke_token(db, token_id)
    note(translate(Phrase("Revoked {}.", "Токен {} отозван.").format(token_id), default_language()))
