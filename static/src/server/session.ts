export function csrfToken(): string {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

export function goToSignIn(): void {
  location.replace(`/accounts/login/?next=${encodeURIComponent(location.pathname)}`);
}
