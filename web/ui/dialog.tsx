import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

interface DialogProps {
  title: ComponentChildren;
  /** Called for Escape. The dialog is open for as long as it is rendered. */
  close: () => void;
  /** Called for its main button. */
  submit?: () => void;
  children: ComponentChildren;
}

// Closing it before it goes gives the focus back to what opened it.
function showModal(dialog: HTMLDialogElement | null): () => void {
  dialog?.showModal();
  return () => dialog?.close();
}

export function Dialog({ title, close, submit = close, children }: DialogProps): VNode {
  const id = useId();
  return (
    <dialog
      ref={showModal}
      class="card"
      aria-labelledby={id}
      onClose={({ currentTarget }) => {
        if (currentTarget.isConnected) close();
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
      </form>
    </dialog>
  );
}

interface ConfirmProps extends Omit<DialogProps, 'submit'> {
  action: string;
  act: () => void;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, close, action, act, children }: ConfirmProps): VNode {
  const submit = (): void => {
    close();
    act();
  };
  return (
    <Dialog title={title} close={close} submit={submit}>
      {children}
      <div class="row">
        <button type="button" autofocus onClick={close}>
          Cancel
        </button>
        <button class="danger">{action}</button>
      </div>
    </Dialog>
  );
}
