// Loads the app apart from this script, so that something is left to offer another try.
import('./app.js').catch((error: unknown) => {
  const again = document.querySelector<HTMLButtonElement>('#unloaded button');
  if (!again) throw error;
  again.hidden = false;
  again.addEventListener('click', () => location.reload());
});
