// All that follows from which files there are, whatever the sources say.
"use strict";

const { Configs } = require("./configs.js");
const { Disk } = require("./disk.js");
const { Members } = require("./members.js");
const { Outputs } = require("./outputs.js");
const { Projects } = require("./projects.js");
const { Resolver } = require("./resolution.js");

/** @typedef {ReturnType<typeof layOut>} Layout */

/** @param {import("./types").Job} job */
function layOut(job) {
  const disk = new Disk(job);
  const members = new Members(disk, job.settings.packages);
  const outputs = new Outputs(disk, members);
  const configs = new Configs(disk, members, outputs);
  const projects = new Projects(disk, members, configs);
  const resolver = new Resolver(disk, members, outputs, projects);
  return { disk, members, outputs, configs, projects, resolver };
}

module.exports = { layOut };
