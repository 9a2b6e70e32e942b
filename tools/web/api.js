// The server's calls, as the Connect protocol has them. JSON leaves out fields that are 0 or empty.

export class CallError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

let token = "";

export function useToken(text) {
  token = text.trim();
}

export async function call(method, request, signal) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const body = JSON.stringify(request);
  const response = await fetch(`alea.v1.${method}`, { method: "POST", headers, body, signal });
  const answer = await response.json();
  signal.throwIfAborted();
  if (!response.ok) throw new CallError(answer);
  return answer;
}
