// Pairs each message to Python with its reply, over a socket, a worker or a widget alike.

// An error after which the same request is worth sending again.
export const lost = (message) => Object.assign(new Error(message), { lost: true });

export class Requests {
  waiting = new Map();
  // Several views may hear one widget's replies, so each numbers its requests from its own start.
  next = Math.floor(Math.random() * 2 ** 48);

  get open() {
    return this.waiting.size > 0;
  }

  // `post(id)` sends the message.
  send(post) {
    return new Promise((resolve, reject) => {
      const id = this.next++;
      this.waiting.set(id, { resolve, reject });
      post(id);
    });
  }

  receive({ id, answer, refused }) {
    const request = this.waiting.get(id);
    this.waiting.delete(id);
    if (refused) request?.reject(new Error(refused));
    else request?.resolve(answer);
  }

  abandon(error) {
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }
}
