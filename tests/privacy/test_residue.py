"""Marked text goes into every column that takes any, on a real site. After erasure it is nowhere."""

import base64
import json
import re
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from datetime import date

import httpx2
import psycopg
import redis

from spektra.launcher.programs import program
from tests.helpers import wait_for
from tests.mock_model import MockModel, fact
from tests.privacy.decisions import columns_that_take_text
from tests.site import Site

MARK = "Quokkazeb"
PASSWORD = {"password1": "a long invented password", "password2": "a long invented password"}


class Visitor(httpx2.Client):
    def __init__(self, site, **options):
        super().__init__(base_url=site.url, follow_redirects=True, timeout=60, trust_env=False, **options)

    def form(self, url, **fields):
        self.get(url)
        return self.post(url, data=fields, headers=self._token()).raise_for_status()

    def api(self, method, url, **body):
        response = self.request(method, url, json=body or None, headers=self._token())
        assert response.is_success, response.text
        return response.json() if response.content else None

    def _token(self):
        return {"X-CSRFToken": self.cookies.get("csrftoken", "")}


def say(visitor, child, text):
    conversation = f"/api/conversations/{visitor.api('POST', f'/api/children/{child}/conversations')['id']}"
    visitor.api("POST", f"{conversation}/messages", messages=[{"role": "user", "content": text, "external_id": MARK}])
    return conversation


def plant(site, model, parent, bot):
    """Gives the ids of the parent's child and the key's."""
    parent.form("/accounts/signup/", email=f"{MARK}@example.com", **PASSWORD)
    details = {"name": MARK, "consent": True, "external_id": MARK}
    child = parent.api("POST", "/api/children", **details)["id"]
    parent.api("POST", "/api/children", name="Tom", consent=True)
    keyed = bot.api("POST", "/api/children", **details, family=MARK)["id"]
    home = f"/api/children/{child}"

    model.will_extract(
        fact(f"Loves {MARK} cartoons", "preference", f"loves {MARK} cartoons"),
        fact(f"Lines up {MARK} figures", "behaviour", f"lines up {MARK} figures", key=MARK.lower()),
        fact(f"Attends {MARK} Academy", "school", f"Tom goes to {MARK} Academy", about="Tom"),
    )
    conversation = say(
        parent, child, f"She loves {MARK} cartoons. She lines up {MARK} figures. Tom goes to {MARK} Academy."
    )
    wait_for(lambda: parent.api("GET", conversation)["unread"] == 0)
    model.will(lambda exchange: exchange.send(500, {"error": {"message": f"Could not read {MARK}"}}))
    parent.post(f"{conversation}/reply", json={"content": f"What about {MARK}?"}, headers=parent._token())

    labels = {"child_id": child, "tags": [MARK], "source": MARK}
    memory = parent.api("POST", "/api/memory/add", text=f"Collects {MARK} stickers", **labels)["id"]
    line = {"memory": memory, "chosen": "on", "section": "important", "text": f"My {MARK} stickers"}
    formset = {f"form-0-{name}": value for name, value in line.items()}
    parent.form(f"/children/{child}/profile/edit", **formset, **{"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1})
    parent.api("DELETE", f"{home}/memories/{memory}")
    parent.api("POST", "/api/memory/add", text=f"We met about {MARK} today.", extract=True, **labels)
    parent.api("POST", f"{home}/documents", title=MARK, text=f"Section A: {MARK}\n\n{MARK} enjoys painting very much.")
    parent.api("POST", f"{home}/documents", title="Misfiled", text=f"Name: {MARK}a\n\n{MARK}a is very good at chess.")
    bot.api("POST", "/api/memory/add", child_id=keyed, text=f"Loves {MARK} cartoons")

    # What is refused, or only looked for, can reach a log too.
    parent.post(f"{home}/documents", files={"file": (f"{MARK}.pdf", f"%PDF {MARK}".encode())}, headers=parent._token())
    bot.post("/api/memory/add", json={MARK: MARK})
    for url in (f"/{MARK}", f"{home}/memories?q={MARK}", f"{home}/context?q={MARK}"):
        parent.get(url)
    with closing(Visitor(site)) as forgetful:
        forgetful.form("/accounts/login/", login=f"{MARK}@example.com", password=MARK)
        forgetful.form("/accounts/password/reset/", email=f"{MARK}@example.com")
    return child, keyed


def erase(officer, scope, search):
    found = officer.get("/admin/privacy/find", params={"q": search}).text
    link = re.search(rf"/admin/privacy/{scope}/[\w-]+", found)[0]
    request = officer.form(link, kind="erasure", received_on=date(2025, 1, 1), identity="document").url
    assert "Erasure receipt" in officer.form(request, step="erase", answer="ERASE").text


@contextmanager
def everything_sent_to(url):
    """Each command, as Redis hears it: what was there only for a moment counts too."""
    heard, client = [], redis.Redis.from_url(url, socket_timeout=None, protocol=2)
    with client.monitor() as monitor:
        yield heard
        client.echo("the end")
        while (command := monitor.next_command()["command"]) != "ECHO the end":
            heard.append(command)


def with_base64_decoded(text):
    decoded = []
    for run in re.findall(r"[A-Za-z0-9+/]{20,}={0,2}", text):
        with suppress(ValueError):
            decoded.append(base64.b64decode(run).decode(errors="replace"))
    return "\n".join([text, *decoded])


def test_nothing_is_left_of_families_who_are_erased_during_an_extraction():
    model = MockModel()
    variables = {"SPEKTRA_MODEL": "mock", "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
    with closing(model), Site(**variables, SPEKTRA_COOLDOWN_SECONDS="0") as site:
        servers = json.loads((site.home / "running.json").read_text())
        with (
            everything_sent_to(servers["REDIS_URL"]) as heard,
            psycopg.connect(servers["DATABASE_URL"], autocommit=True) as database,
            closing(Visitor(site)) as parent,
            closing(Visitor(site)) as officer,
        ):

            def count(rows):
                return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

            officer.form(site.setup_link, email="officer@example.com", **PASSWORD)
            secret = re.search(r"spk_[\w-]+", officer.form("/admin/children/apikey/add/", name="Bot").text)[0]
            with closing(Visitor(site, headers={"Authorization": f"Bearer {secret}"})) as bot:
                child, keyed = plant(site, model, parent, bot)
            wait_for(lambda: not count("children_message WHERE reading = 'unread'"))
            unmarked = [
                str(field)
                for field in columns_that_take_text()
                if not count(f"{field.model._meta.db_table} WHERE {field.column}::text ILIKE '%{MARK}%'")
            ]
            assert unmarked == [], "Plant marked text in these, or list them in tests/privacy/decisions.py"
            for page in ("children/child/", f"children/child/{child}/change/", "memories/memory/", "review"):
                officer.get(f"/admin/{page}").raise_for_status()

            wait_for(lambda: "Running" in officer.get("/admin/system-health/workers").text)
            reading, erased = threading.Event(), threading.Event()

            def answer_late(exchange):
                reading.set()
                erased.wait(120)
                exchange.say(json.dumps({"facts": [fact(f"Hates {MARK} soup", "preference", f"hates {MARK} soup")]}))

            model.will(answer_late)
            say(parent, child, f"She hates {MARK} soup.")
            assert reading.wait(60)
            erase(officer, "account", f"{MARK}@example.com")
            erase(officer, "family", keyed)
            assert count("pg_locks WHERE locktype = 'advisory'") == 1, "The extraction should still be running"
            erased.set()
            wait_for(lambda: not count("pg_locks WHERE locktype = 'advisory'"))

            assert parent.get("/api/children").status_code == 401
            assert count("children_accountsession WHERE account_id IS NOT NULL") == 1  # a dump hides what is in these
            dump = subprocess.run([program("pg_dump"), servers["DATABASE_URL"]], capture_output=True, text=True).stdout
            history = officer.get("/admin/dashboard/auditentry/").text + officer.get("/admin/").text

        files = [file for name in ("mail", "logs") for file in (site.home / name).iterdir()]
        places = {file.name: file.read_text() for file in [*files, site.home / "erasures.jsonl"]}
        places |= {"dump": dump, "redis": with_base64_decoded("\n".join(heard)), "admin": history}

    assert child in places["dump"] and "memories.tasks.read" in places["redis"] and '"live"' in places["redis"]
    assert [name for name, text in places.items() if MARK.lower() in text.lower() or secret in text] == []
