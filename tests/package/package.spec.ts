// The packed library, tried as its users would. One spec, so that one worker installs it once.
import './checks/runtimes.js';
import './checks/loaders.js';
import './checks/contents.js';
import './checks/browsers.js';
import './checks/ml-kem-alone.js';
import './checks/optional-peer.js';
import './checks/policies.js';
import './checks/downloads.js';
import './checks/next.js';
// Last, since the install from git runs beside the others and takes longest.
import './checks/source.js';
