import { ChevronsUpDown, LogOut, Settings, Wrench } from "lucide-preact";
import { t } from "../i18n.ts";
import { csrfToken } from "../server/session.ts";
import { useApp } from "../ui/context.ts";

export function AccountMenu() {
  const { boot, store } = useApp();
  const { username, is_staff } = boot.user;
  return (
    <div class="account">
      <button type="button" class="row" popovertarget="account-menu">
        <span class="avatar" aria-hidden="true">
          {[...username][0]}
        </span>
        <span class="truncated">{username}</span>
        <ChevronsUpDown />
      </button>
      <div id="account-menu" class="menu" popover="auto">
        {is_staff && (
          <a class="row" href="/admin/">
            <Wrench />
            {t("Administration")}
          </a>
        )}
        <a class="row" href="/settings/">
          <Settings />
          {t("Settings")}
        </a>
        <form method="post" action="/accounts/logout/" onSubmit={() => store.clearStorage()}>
          <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
          <button type="submit" class="row">
            <LogOut />
            {t("Sign out")}
          </button>
        </form>
      </div>
    </div>
  );
}
